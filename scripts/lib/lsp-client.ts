import { spawn } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import {
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type ConfigurationParams,
  type ProtocolConnection,
  type PublishDiagnosticsParams,
} from 'vscode-languageserver/node';

export interface Usage {
  readonly cpuMs: number;
  readonly megabytes: number;
}

export interface Server {
  readonly pid: number;
  readonly connection: ProtocolConnection;
  /** Opens a YAML document, as version 1. */
  open(uri: string, text: string): Promise<void>;
  /** Waits for the next diagnostics of a file that pass the test. Call it before the edit, and await it afterwards. */
  published(uri: string, test?: (params: PublishDiagnosticsParams) => boolean): Promise<void>;
  /** Waits until Meshwright says that every file of the workspace has been checked. */
  checked(): Promise<unknown>;
  usage(): Usage;
  stop(): Promise<unknown>;
}

/** Variables such as NODE_EXTRA_CA_CERTS slow each start of Node, which would make our ratios look too good. */
export const PLAIN_ENVIRONMENT: NodeJS.ProcessEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('NODE_')),
);

const SETTINGS: Readonly<Record<string, object>> = {
  yaml: { validate: true, schemaStore: { enable: false }, kubernetesCRDStore: { enable: false } },
};
const TIMEOUT_MS = 120_000;

/** Starts a language server on a folder, as an editor does. */
export async function startServer(
  script: string,
  folder: string,
  nodeFlags: readonly string[] = [],
  variables: NodeJS.ProcessEnv = {},
): Promise<Server> {
  const child = spawn(process.execPath, [...nodeFlags, script, '--stdio'], {
    env: { ...PLAIN_ENVIRONMENT, ...variables },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const connection = createProtocolConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const events = new EventEmitter();
  for (const method of ['textDocument/publishDiagnostics', 'meshwright/checked']) {
    connection.onNotification(method, (params) => void events.emit(method, params));
  }
  connection.onRequest('workspace/configuration', ({ items }: ConfigurationParams) =>
    items.map(({ section = '' }) => SETTINGS[section] ?? {}),
  );
  connection.listen();
  const uri = pathToFileURL(folder).href;
  await connection.sendRequest('initialize', {
    processId: null,
    rootUri: uri,
    workspaceFolders: [{ uri, name: 'bench' }],
    capabilities: { workspace: { configuration: true } },
  });
  await connection.sendNotification('initialized', {});
  const withTimeout = (): { signal: AbortSignal } => ({ signal: AbortSignal.timeout(TIMEOUT_MS) });
  return {
    pid: child.pid ?? 0,
    connection,
    open(file, text) {
      const textDocument = { uri: file, languageId: 'yaml', version: 1, text };
      return connection.sendNotification('textDocument/didOpen', { textDocument });
    },
    async published(file, test = () => true) {
      for await (const event of on(events, 'textDocument/publishDiagnostics', withTimeout())) {
        const [params] = event as [PublishDiagnosticsParams];
        if (params.uri === file && test(params)) return;
      }
    },
    checked: () => once(events, 'meshwright/checked', withTimeout()),
    usage: () => usageOf(child.pid ?? 0),
    stop() {
      connection.dispose();
      child.stdin.end();
      return once(child, 'exit');
    },
  };
}

function usageOf(pid: number): Usage {
  // Each thread counts its time in nanoseconds, while the process's own count is in steps of 10 ms.
  let nanoseconds = 0;
  for (const thread of readdirSync(`/proc/${pid}/task`)) {
    nanoseconds += parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'));
  }
  const kilobytes = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  return { cpuMs: nanoseconds / 1e6, megabytes: kilobytes / 1024 };
}
