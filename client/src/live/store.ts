import { randomUUID } from 'node:crypto';
import type { ExtensionContext } from 'vscode';
import type { Login } from '../../../server/src/live';

/** A saved connection, without its secret. */
export interface Connection {
  readonly id: string;
  readonly url: string;
  /** Absent for a token. */
  readonly username?: string | undefined;
}

interface Stored {
  readonly version: 1;
  readonly connections: readonly Connection[];
}

const KEY = 'connections';

/** Connections are kept in the extension's own storage, never in settings, which a repository could override. */
export class ConnectionStore {
  constructor(private readonly context: ExtensionContext) {}

  all(): readonly Connection[] {
    return this.context.globalState.get<Stored>(KEY)?.connections ?? [];
  }

  async loginOf({ id, username }: Connection): Promise<Login | undefined> {
    const secret = await this.context.secrets.get(id);
    return secret === undefined
      ? undefined
      : username === undefined
        ? { token: secret }
        : { username, password: secret };
  }

  async add(url: string, login: Login): Promise<void> {
    const connection = { id: randomUUID(), url, username: 'token' in login ? undefined : login.username };
    await this.context.secrets.store(connection.id, 'token' in login ? login.token : login.password);
    await this.save([...this.all(), connection]);
  }

  async remove({ id }: Connection): Promise<void> {
    await this.save(this.all().filter((connection) => connection.id !== id));
    await this.context.secrets.delete(id);
  }

  private async save(connections: readonly Connection[]): Promise<void> {
    await this.context.globalState.update(KEY, { version: 1, connections } satisfies Stored);
  }
}
