import { commands, EventEmitter, workspace, type Event } from 'vscode';
import { LiveError } from '../../../server/src/live';
import { Row } from '../rows';
import { choose, Refusal } from '../ui';
import { AwxServer, ReceptorServer, type Server } from './servers';
import { isSameServer, type Connection, type ConnectionStore } from './store';

/** What a row of the tree stands for. */
export interface Target {
  readonly server: Server;
  readonly instance?: string;
  readonly group?: string;
  readonly job?: number;
}

export const targetOf = (argument: unknown): Partial<Target> =>
  (argument instanceof Row ? (argument as Row<Target>).options.target : undefined) ?? {};

/** The saved connections, and what was last read from each. */
export class Connections {
  servers: readonly Server[] = [];
  private whyNone: 'disconnected' | 'refused' | 'unreachable' = 'disconnected';
  private readonly changes = new EventEmitter<void>();
  readonly onDidChange: Event<void> = this.changes.event;

  constructor(readonly store: ConnectionStore) {
    this.sync();
  }

  get awx(): AwxServer[] {
    return this.servers.filter((server) => server instanceof AwxServer);
  }

  /** Follows the store, which another window may have changed. An unchanged connection keeps its reading. */
  sync(): void {
    const changed = (): void => this.changes.fire();
    const serverFor = (connection: Connection): Server =>
      this.servers.find((each) => JSON.stringify(each.connection) === JSON.stringify(connection)) ??
      (connection.kind ? new ReceptorServer(connection, changed) : new AwxServer(connection, this.store, changed));
    this.servers = workspace.isTrusted ? this.store.all().map(serverFor) : [];
    if (this.servers.length > 0) this.whyNone = 'disconnected';
    void commands.executeCommand(
      'setContext',
      'meshwright.connection',
      this.servers.length > 0 ? 'connected' : this.whyNone,
    );
    changed();
  }

  /** A server as it is saved now. An edit of its connection has made a new one. */
  current({ connection, name }: AwxServer): AwxServer {
    this.sync();
    const server = this.awx.find((each) => isSameServer(each.connection, connection));
    if (!server) throw new Refusal(`The connection ${name} has been removed or moved.`);
    return server;
  }

  async refresh(): Promise<void> {
    this.sync();
    await Promise.all(this.servers.map((server) => server.refresh()));
  }

  /** While nothing is saved, the empty view says why the last try failed. */
  noteFailure(error: unknown): void {
    if (!(error instanceof LiveError)) return;
    this.whyNone = error.kind === 'refused' || error.kind === 'forbidden' ? 'refused' : 'unreachable';
    this.sync();
  }

  /** The server of a row, or the only one of some, or the user's choice. */
  async pick<S extends Server>(among: readonly S[], argument: unknown, title: string): Promise<S> {
    const { server } = targetOf(argument);
    const [only, other] = server ? among.filter(({ connection }) => connection.id === server.connection.id) : among;
    if (!only) throw new Refusal('There is no such connection yet. Add one in the Meshwright sidebar.');
    const choices = among.map((each) => ({ label: each.name, description: each.connection.url, each }));
    return other ? (await choose(title, choices, 'Which connection?')).each : only;
  }
}
