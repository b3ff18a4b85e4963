import { setTimeout } from 'node:timers/promises';
import { LiveError } from '../errors';
import { exchange, type Reply, type Transport } from '../http';
import { rowOf, rowsOf, text, type Row } from '../json';
import { failure } from './failure';

export type Login = { readonly token: string } | { readonly username: string; readonly password: string };

export interface AwxOptions extends Transport {
  readonly url: string;
  readonly login: Login;
  /** It is asked at the moment of each write. Without its yes, the only write is the start of a health check. */
  readonly isWritable?: () => boolean;
}

export interface User {
  readonly name: string;
  readonly isSuperuser: boolean;
  /** Anyone else gets lists that are silently cut to what their roles allow. */
  readonly seesAll: boolean;
}

export interface Session {
  readonly client: AwxClient;
  readonly user: User;
}

const RETRY_MS = [250, 1000];
const MAX_RETRY_AFTER_MS = 5000;
const MAX_REDIRECTS = 3;
const MAX_PAGES = 1000;
const PAGES = {
  instance: ['#/instances', 'execution/infrastructure/instances'],
  group: ['#/instance_groups', 'execution/infrastructure/instance-groups'],
  containerGroup: ['#/instance_groups/container_group', 'execution/infrastructure/instance-groups'],
} as const;

/** The address that a user typed, without the page or API path that they may have copied with it. */
export function baseUrl(typed: string): URL {
  const full = /^[a-z][\w+.-]*:\/\//i.test(typed.trim()) ? typed.trim() : `https://${typed.trim()}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new LiveError('bad-input', 'The address of AWX must be an http or https URL.');
  if (url.username || url.password)
    throw new LiveError('bad-input', 'The address of AWX must not hold a user name or password.');
  return new URL(`${url.origin}${url.pathname.replace(/\/api(?:\/.*)?$|\/$/, '')}/`);
}

function authorization(login: Login): string {
  if (!('token' in login)) return `Basic ${Buffer.from(`${login.username}:${login.password}`).toString('base64')}`;
  const token = login.token.trim();
  if (!/^[!-~]+$/.test(token))
    throw new LiveError('bad-input', 'The token is empty, or holds characters that no token has.');
  return `Bearer ${token}`;
}

/** A session with one AWX. Its secret goes to the origin that it was given for, and to no other. */
export class AwxClient {
  readonly base: URL;
  readonly #authorization: string;
  readonly #transport: Transport;
  readonly #isWritable: () => boolean;
  #root: URL | undefined;
  #clockAheadMs = 0;

  constructor({ url, login, isWritable = () => false, ...transport }: AwxOptions) {
    this.#isWritable = isWritable;
    this.base = baseUrl(url);
    this.#authorization = authorization(login);
    this.#transport = transport;
  }

  /** Tests the login. `ping/` would answer to a wrong one too. */
  async me(signal?: AbortSignal): Promise<User> {
    const [user] = rowsOf((await this.get('me/', signal)).results);
    if (!user) throw this.notAwx();
    const isSuperuser = user.is_superuser === true;
    return { name: text(user.username), isSuperuser, seesAll: isSuperuser || user.is_system_auditor === true };
  }

  /** By the server's clock, which is the one that its times can be compared with. */
  now(): string {
    return new Date(Date.now() + this.#clockAheadMs).toISOString();
  }

  /** An object's page in the web interface. AAP's gateway has other routes than AWX. */
  async pageOf(kind: keyof typeof PAGES, id: number): Promise<URL> {
    const isGateway = (await this.resolve('')).pathname.includes('/api/controller/');
    return new URL(`${PAGES[kind][isGateway ? 1 : 0]}/${id}/details`, this.base);
  }

  /** `path` is below the API's root, or a link from an earlier reply. */
  async get(path: string, signal?: AbortSignal): Promise<Row> {
    return this.json(await this.read(await this.resolve(path, signal), signal));
  }

  /** A list, page by page. */
  async *pages(path: string, signal?: AbortSignal): AsyncGenerator<Row[]> {
    let next = `${path}${path.includes('?') ? '&' : '?'}page_size=200`;
    for (let page = 0; next; page++) {
      if (page === MAX_PAGES)
        throw new LiveError('too-large', `A list from ${this.base.origin} has more than ${MAX_PAGES} pages.`);
      const reply = await this.get(next, signal);
      if (!Array.isArray(reply.results)) throw this.notAwx();
      yield rowsOf(reply.results);
      next = text(reply.next);
    }
  }

  async list(path: string, signal?: AbortSignal): Promise<Row[]> {
    const rows: Row[] = [];
    for await (const page of this.pages(path, signal)) rows.push(...page);
    return rows;
  }

  /** A file, which AWX labels as HTML. */
  async download(path: string, signal?: AbortSignal): Promise<Buffer> {
    return (await this.read(await this.resolve(path, signal), signal)).body;
  }

  /** Never tried twice: the first try may have taken effect. */
  async write(method: 'POST' | 'PATCH', path: string, body?: object, signal?: AbortSignal): Promise<Row> {
    const url = await this.resolve(path, signal);
    const isHealthCheck = /^instances\/\d+\/health_check\/$/.test(path);
    if (!isHealthCheck && !this.#isWritable())
      throw new LiveError('forbidden', `The connection to ${this.base.host} is read-only.`);
    const reply = await this.send(method, url, body, signal);
    return reply.status === 204 ? {} : this.json(reply);
  }

  private async resolve(path: string, signal?: AbortSignal): Promise<URL> {
    this.#root ??= await this.findRoot(signal);
    return this.own(path, this.#root);
  }

  private own(link: string, from: URL): URL {
    const url = URL.canParse(link, from.href) ? new URL(link, from) : undefined;
    if (url?.origin === this.base.origin) return url;
    throw new LiveError(
      'not-awx',
      `${this.base.origin} points to ${url?.origin ?? 'an invalid address'}, which the login was not given for. If that is your AWX, connect to it.`,
    );
  }

  /** AAP's gateway lists the controller's API one level further down. */
  private async findRoot(signal?: AbortSignal): Promise<URL> {
    const index = async (url: URL): Promise<Row> => this.json(await this.read(url, signal, false));
    try {
      const top = await index(new URL('api/', this.base));
      const controller = text(rowOf(top.apis).controller);
      const root = text((controller ? await index(this.own(controller, this.base)) : top).current_version);
      if (root) return this.own(root, this.base);
    } catch (error) {
      if (!(error instanceof LiveError) || error.kind !== 'not-found') throw error;
    }
    throw new LiveError(
      'not-awx',
      `There is no AWX API at ${this.base.href}api/. If AWX is served under a path, add it to the address.`,
    );
  }

  private async read(start: URL, signal?: AbortSignal, signed = true): Promise<Reply> {
    let url = start;
    for (let [retries, redirects] = [0, 0]; ;) {
      try {
        const reply = await this.send('GET', url, undefined, signal, signed);
        if (reply.status < 300 || redirects++ === MAX_REDIRECTS) return reply;
        url = this.own(reply.headers.location ?? '', url);
      } catch (error) {
        const [retry, pause] = [error instanceof LiveError ? error.retry : undefined, RETRY_MS[retries++]];
        if (!retry || pause === undefined || (retry.afterMs ?? 0) > MAX_RETRY_AFTER_MS) throw error;
        await setTimeout(retry.afterMs ?? pause, undefined, { signal });
      }
    }
  }

  private async send(method: string, url: URL, body?: object, signal?: AbortSignal, signed = true): Promise<Reply> {
    const headers = {
      Accept: 'application/json',
      ...(signed && { Authorization: this.#authorization }),
      ...(method !== 'GET' && { 'Content-Type': 'application/json' }),
    };
    const reply = await exchange({ method, url, headers, body: body && JSON.stringify(body), signal }, this.#transport);
    if (reply.status >= 400) throw failure(url, reply, this.#authorization.replace(/^\w+ /, ''));
    this.#clockAheadMs = Date.parse(reply.headers.date ?? '') - Date.now() || this.#clockAheadMs;
    return reply;
  }

  private json({ status, headers, body }: Reply): Row {
    if (status >= 300 || !headers['content-type']?.includes('json')) throw this.notAwx();
    try {
      return rowOf(JSON.parse(body.toString()));
    } catch {
      throw this.notAwx();
    }
  }

  private notAwx(): LiveError {
    return new LiveError(
      'not-awx',
      `${this.base.origin} answered with something other than AWX's JSON, such as a proxy's or a login page.`,
    );
  }
}
