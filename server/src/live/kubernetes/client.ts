import { existsSync } from 'node:fs';
import type { RequestOptions } from 'node:https';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import type { Look } from '../../protocol';
import { LiveError } from '../errors';
import { exchange, TIMEOUT_MS } from '../http';
import { rowOf, rowsOf, text, type Row } from '../json';
import type * as Library from './kubeconfig';

export interface Answer {
  readonly status: number;
  readonly body: Row;
  readonly warnings: readonly string[];
}

const MAX_PAGES = 100;
/** A table without its objects holds names and ages. Even an object's metadata can hold a copy of a Secret's data. */
const NAMES_ONLY = 'application/json;as=Table;g=meta.k8s.io;v=v1';

export const homeKubeconfig = (): string => join(homedir(), '.kube', 'config');

/** The files that kubectl would read. There is no other default: nothing is guessed to be a cluster. */
export function kubeconfigFiles(): string[] {
  const listed = (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  return (listed.length > 0 ? listed.map((file) => resolve(file)) : [homeKubeconfig()]).filter((file) =>
    existsSync(file),
  );
}

/** Reading a kubeconfig runs nothing. Its programs run when a request needs their login. */
function load(file: string): Library.KubeConfig {
  const config = new (createRequire(import.meta.url)('#dist/kubeconfig.js') as typeof Library).KubeConfig();
  try {
    config.loadFromFile(file);
    return config;
  } catch {
    // The parser's own message quotes the file, which holds secrets.
    throw new LiveError('bad-input', `${file} is no kubeconfig that can be read.`);
  }
}

export const contextsIn = (files: readonly string[]): { name: string; file: string; isCurrent: boolean }[] =>
  files.flatMap((file) => {
    const { contexts, currentContext } = load(file);
    return contexts.map(({ name }) => ({ name, file, isCurrent: name === currentContext }));
  });

/** A segment of a path, whatever the name holds. */
export const segment = (name: string): string => encodeURIComponent(name).replace(/^\.+$/, (dots) => `${dots}%20`);

/** One context of a kubeconfig. It reads, and asks questions that store nothing. */
export class Cluster {
  readonly context: string;
  /** The context's own. */
  readonly namespace: string;
  readonly #config: Library.KubeConfig;
  readonly #server: string;

  constructor(
    files: readonly string[],
    context?: string,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {
    const configs = files.map(load);
    const [config] = configs;
    if (!config) throw new LiveError('bad-input', 'There is no kubeconfig: set KUBECONFIG, or have ~/.kube/config.');
    // As for kubectl, the first file with a name wins.
    config.loadFromOptions({
      clusters: configs.flatMap(({ clusters }) => clusters),
      users: configs.flatMap(({ users }) => users),
      contexts: configs.flatMap(({ contexts }) => contexts),
      currentContext: context ?? configs.map(({ currentContext }) => currentContext).find(Boolean) ?? '',
    });
    const server = config.getCurrentCluster()?.server;
    if (server === undefined || !URL.canParse(server)) {
      const known = config.contexts.map(({ name }) => name).join(', ') || 'none';
      const problem = config.currentContext ? `no usable context "${config.currentContext}"` : 'no current context';
      throw new LiveError('bad-input', `The kubeconfig has ${problem}. Its contexts: ${known}.`);
    }
    this.context = config.currentContext;
    this.namespace = config.getContextObject(this.context)?.namespace ?? 'default';
    this.#config = config;
    this.#server = server.replace(/\/$/, '');
  }

  async get(path: string, signal?: AbortSignal): Promise<Look<Row>> {
    return this.look(await this.send(path, { signal }), path);
  }

  /** Without reading the object. */
  async has(path: string, signal?: AbortSignal): Promise<Look<true>> {
    const look = this.look(await this.send(`${path}?includeObject=None`, { accept: NAMES_ONLY, signal }), path);
    return mapLook(look, () => true as const);
  }

  async list(path: string, query: Readonly<Record<string, string>>, signal?: AbortSignal): Promise<Look<Row[]>> {
    const items: Row[] = [];
    for (let [next, page] = ['', 0]; page < MAX_PAGES; page++) {
      const look = await this.get(
        `${path}?${String(new URLSearchParams({ ...query, limit: '500', continue: next }))}`,
        signal,
      );
      if (typeof look === 'string') return look;
      items.push(...rowsOf(look.found.items));
      next = text(rowOf(look.found.metadata).continue);
      if (!next) return { found: items };
    }
    throw new LiveError('too-large', `The cluster's list ${path} has more than ${MAX_PAGES} pages.`);
  }

  dryRun(namespace: string, pod: object, signal?: AbortSignal): Promise<Answer> {
    return this.send(`/api/v1/namespaces/${segment(namespace)}/pods?dryRun=All&fieldValidation=Warn`, {
      body: pod,
      signal,
    });
  }

  /** Whether someone else may do something. */
  async allows(spec: object, signal?: AbortSignal): Promise<Look<boolean>> {
    const path = '/apis/authorization.k8s.io/v1/subjectaccessreviews';
    const look = this.look(await this.send(path, { body: { spec }, signal }), path);
    return mapLook(look, (review) => rowOf(review.status).allowed === true);
  }

  private look({ status, body }: Answer, path: string): Look<Row> {
    if (status < 300) return { found: body };
    if (status === 403 || status === 404) return status === 403 ? 'denied' : 'missing';
    throw new LiveError(
      'server-error',
      `The cluster of ${this.context} answered ${path.replace(/\?.*/, '')} with status ${status}.`,
    );
  }

  private async send(
    path: string,
    { body, accept = 'application/json', signal }: { body?: object; accept?: string; signal?: AbortSignal | undefined },
  ): Promise<Answer> {
    const login: Omit<RequestOptions, 'headers'> & { headers: Record<string, string> } = {
      headers: {},
      // The agent for a kubeconfig's proxy takes no signal, and hangs up on a silent proxy only by this.
      timeout: this.timeoutMs,
    };
    await this.#config.applyToHTTPSOptions(login).catch(() => {
      // A login program's output may hold a secret.
      throw new LiveError(
        'refused',
        `The login of the context ${this.context} cannot be used: a file is missing, its program failed, or the server is not https. Try it with kubectl.`,
      );
    });
    const { headers, ...options } = login;
    const reply = await exchange(
      {
        method: body ? 'POST' : 'GET',
        url: new URL(this.#server + path),
        headers: { ...headers, Accept: accept, 'Content-Type': 'application/json' },
        body: body && JSON.stringify(body),
        signal,
      },
      { verifyTls: options.rejectUnauthorized ?? true, options, timeoutMs: this.timeoutMs },
    );
    if (reply.status === 401)
      throw new LiveError('refused', `The cluster refused the login of the context ${this.context}.`);
    const warnings = [...(reply.headers.warning ?? '').matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)].map(
      ([, warning = '']) => text(warning.replace(/\\(.)/g, '$1')),
    );
    try {
      return { status: reply.status, warnings, body: rowOf(JSON.parse(reply.body.toString())) };
    } catch {
      // The 404 for a kind that the cluster does not have is plain text.
      if (reply.status >= 400) return { status: reply.status, warnings, body: {} };
      throw new LiveError('rejected', `The server of the context ${this.context} does not answer as Kubernetes does.`);
    }
  }
}

export const mapLook = <T, U>(look: Look<T>, change: (found: T) => U): Look<U> =>
  typeof look === 'string' ? look : { found: change(look.found) };
