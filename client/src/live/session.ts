import { commands, EventEmitter, workspace } from 'vscode';
import { AwxClient, listInstances, LiveError, type Login, type User } from '../../../server/src/live';
import type { Instance } from '../../../server/src/protocol';
import { messageOf } from './prompts';
import type { ConnectionStore } from './store';

export type State =
  | { readonly name: 'disconnected' | 'loading' }
  | { readonly name: 'refused' | 'unreachable'; readonly message: string }
  | {
      readonly name: 'connected';
      readonly client: AwxClient;
      readonly user: User;
      readonly instances: readonly Instance[];
    };

/** The connection in use, and what was last read from it. */
export class LiveSession {
  state: State = { name: 'loading' };
  private readonly changes = new EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private latest: Promise<State> | undefined;

  constructor(private readonly store: ConnectionStore) {}

  /** The state, read from AWX if that has not happened yet. */
  async loaded(): Promise<State> {
    await (this.latest ?? this.refresh());
    return this.state;
  }

  async refresh(): Promise<void> {
    const attempt = (this.latest = this.read());
    const state = await attempt;
    if (attempt === this.latest) this.set(state);
  }

  /** Saves a login only once AWX has taken it. A failure leaves the saved one as it was. */
  async connect(url: string, login: Login, signal: AbortSignal): Promise<User> {
    try {
      const user = await new AwxClient({ url, login, verifyTls: true }).me(signal);
      const previous = this.store.all();
      await this.store.add(url, login);
      for (const connection of previous) await this.store.remove(connection);
      await this.refresh();
      return user;
    } catch (error) {
      if (this.state.name !== 'connected' && !signal.aborted) this.set(failure(error));
      throw error;
    }
  }

  async disconnect(): Promise<void> {
    for (const connection of this.store.all()) await this.store.remove(connection);
    await this.refresh();
  }

  update(instance: Instance): void {
    if (this.state.name !== 'connected') return;
    this.set({
      ...this.state,
      instances: this.state.instances.map((each) => (each.id === instance.id ? instance : each)),
    });
  }

  private async read(): Promise<State> {
    const [connection] = workspace.isTrusted ? this.store.all() : [];
    if (!connection) return { name: 'disconnected' };
    try {
      const login = await this.store.loginOf(connection);
      if (!login) return { name: 'refused', message: `The secret for ${connection.url} is no longer stored.` };
      const client = new AwxClient({ url: connection.url, login, verifyTls: true });
      return { name: 'connected', client, user: await client.me(), instances: await listInstances(client) };
    } catch (error) {
      return failure(error);
    }
  }

  private set(state: State): void {
    this.state = state;
    void commands.executeCommand('setContext', 'meshwright.connection', state.name);
    this.changes.fire();
  }
}

function failure(error: unknown): State {
  const isRefused = error instanceof LiveError && (error.kind === 'refused' || error.kind === 'forbidden');
  return { name: isRefused ? 'refused' : 'unreachable', message: messageOf(error) };
}
