import {
  AwxClient,
  ControlSocket,
  LiveError,
  readAuthorities,
  readSnapshot,
  type Login,
  type ReceptorStatus,
  type Session,
} from '../../../server/src/live';
import type { Instance, Live, LiveSnapshot } from '../../../server/src/protocol';
import { nameOf, type Connection, type ConnectionStore } from './store';

/** Something that is read again and again. A failure keeps the last good reading. */
export abstract class Watched<Reading> {
  reading: Reading | undefined;
  /** By this machine's clock. Absent until a reading is whole. */
  readAt: number | undefined;
  failure: unknown;
  private running: Promise<Reading> | undefined;

  constructor(protected readonly changed: () => void) {}

  /** Never throws, and joins a read that is under way. */
  async refresh(): Promise<void> {
    await (this.running ?? this.fresh()).catch(() => undefined);
  }

  /** A reading that starts now. */
  async fresh(signal?: AbortSignal): Promise<Reading> {
    const attempt = (this.running = this.read(signal));
    try {
      const reading = await attempt;
      if (attempt === this.running) [this.reading, this.readAt, this.failure] = [reading, Date.now(), undefined];
      return reading;
    } catch (error) {
      if (attempt === this.running && !signal?.aborted) this.failure = error;
      throw error;
    } finally {
      if (attempt === this.running) this.running = undefined;
      this.changed();
    }
  }

  protected abstract read(signal?: AbortSignal): Promise<Reading>;
}

export interface AwxReading extends Session {
  readonly snapshot: LiveSnapshot;
}

export async function openSession(
  store: ConnectionStore,
  connection: Connection,
  login: Login,
  signal?: AbortSignal,
): Promise<Session> {
  const { url, caFile, insecure } = connection;
  // A session outlives the prompts of a change, during which any window may make the connection read-only.
  const isWritable = (): boolean => store.isWritable(connection);
  const ca = caFile === undefined ? undefined : await readAuthorities(caFile);
  const client = new AwxClient({ url, login, ca, isWritable, verifyTls: !insecure });
  return { client, user: await client.me(signal) };
}

export class AwxServer extends Watched<AwxReading> {
  constructor(
    readonly connection: Connection,
    private readonly store: ConnectionStore,
    changed: () => void,
  ) {
    super(changed);
  }

  get name(): string {
    return nameOf(this.connection);
  }

  get folder(): string | undefined {
    return this.store.folderOf(this.connection);
  }

  get mesh(): string | undefined {
    return this.store.meshOf(this.connection);
  }

  /** What the language server may know of a reading. The client, which holds the secret, stays here. */
  liveOf({ snapshot }: AwxReading): Live {
    return { snapshot, folder: this.folder, mesh: this.mesh };
  }

  /** Shows a health check's result before the next refresh. */
  update(instance: Instance): void {
    if (!this.reading) return;
    const { snapshot } = this.reading;
    const instances = snapshot.instances.map((each) => (each.id === instance.id ? instance : each));
    this.reading = { ...this.reading, snapshot: { ...snapshot, instances } };
    this.changed();
  }

  protected async read(signal?: AbortSignal): Promise<AwxReading> {
    const login = await this.store.loginOf(this.connection);
    if (!login)
      throw new LiveError('refused', `No secret is stored for ${this.name}. Edit the connection, and log in again.`);
    const session = await openSession(this.store, this.connection, login, signal);
    const onProgress = (snapshot: LiveSnapshot): void => {
      // A whole tree from before is better than half of a new one.
      if (this.readAt !== undefined) return;
      this.reading = { ...session, snapshot };
      this.changed();
    };
    const snapshot = await readSnapshot(session.client, session.user, { signal, onProgress });
    return { ...session, snapshot };
  }
}

export class ReceptorServer extends Watched<ReceptorStatus> {
  readonly socket: ControlSocket;

  constructor(
    readonly connection: Connection,
    changed: () => void,
  ) {
    super(changed);
    this.socket = new ControlSocket(connection.url);
  }

  get name(): string {
    return nameOf(this.connection);
  }

  protected read(signal?: AbortSignal): Promise<ReceptorStatus> {
    return this.socket.status(signal);
  }
}

export type Server = AwxServer | ReceptorServer;
