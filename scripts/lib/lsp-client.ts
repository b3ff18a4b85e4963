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

export interface Server {
  readonly connection: ProtocolConnection;
  /** The next diagnostics of a file that pass the test. Ask before the edit, and wait after it. */
  published(uri: string, test?: (params: PublishDiagnosticsParams) => boolean): Promise<void>;
  /** Meshwright's word that every file of the workspace has been checked. */
  checked(): Promise<unknown>;
  usage(): { cpuMs: number; megabytes: number };
  stop(): Promise<unknown>;
}

/** Variables such as NODE_EXTRA_CA_CERTS add to each start of Node, and would flatter every ratio to the floor. */
export const PLAIN_ENVIRONMENT: NodeJS.ProcessEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('NODE_')),
);

const SETTINGS: Readonly<Record<string, object>> = {
  yaml: { validate: true, schemaStore: { enable: false }, kubernetesCRDStore: { enable: false } },
};
const PATIENCE_MS = 120_000;

/** Starts a language server on a folder, as an editor does. */
export async function startServer(script: string, folder: string, nodeFlags: readonly string[] = []): Promise<Server> {
  const child = spawn(process.execPath, [...nodeFlags, script, '--stdio'], {
    env: PLAIN_ENVIRONMENT,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const connection = createProtocolConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const events = new EventEmitter();
  for (const method of ['textDocument/publishDiagnostics', 'meshwright/checked'])
    connection.onNotification(method, (params) => void events.emit(method, params));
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
  const patience = (): { signal: AbortSignal } => ({ signal: AbortSignal.timeout(PATIENCE_MS) });
  const proc = `/proc/${child.pid ?? 0}`;
  return {
    connection,
    async published(file, test = () => true) {
      for await (const event of on(events, 'textDocument/publishDiagnostics', patience())) {
        const [params] = event as [PublishDiagnosticsParams];
        if (params.uri === file && test(params)) return;
      }
    },
    checked: () => once(events, 'meshwright/checked', patience()),
    usage: () => ({
      // Each thread's time in nanoseconds. The process's own count is in steps of 10 ms.
      cpuMs: readdirSync(`${proc}/task`)
        .map((task) => parseInt(readFileSync(`${proc}/task/${task}/schedstat`, 'utf8')) / 1e6)
        .reduce((sum, time) => sum + time),
      megabytes: Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`${proc}/status`, 'utf8'))?.[1]) / 1024,
    }),
    stop() {
      connection.dispose();
      child.stdin.end();
      return once(child, 'exit');
    },
  };
}
