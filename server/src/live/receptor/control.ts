import { connect, type NetConnectOpts } from 'node:net';
import { createInterface } from 'node:readline';
import { LiveError, networkError } from '../errors';
import { entriesOf, number, rowOf, rowsOf, text, type Row } from '../json';

const PATIENCE_MS = 15_000;
const MAX_BYTES = 32 * 1024 * 1024;

export interface ReceptorNode {
  readonly id: string;
  /** The first step of the route to it. Absent where there is none: a dead node stays listed. */
  readonly via: string | undefined;
  readonly neighbours: readonly { readonly id: string; readonly cost: number }[];
  readonly workTypes: readonly { readonly name: string; readonly signed: boolean }[];
  /** Absent for a node with no control service. */
  readonly advertisedAt: string | undefined;
}

export interface ReceptorStatus {
  readonly id: string;
  readonly version: string;
  readonly nodes: readonly ReceptorNode[];
}

/** An answer from one node on a route, or why none came. */
export interface Echo {
  readonly from: string;
  readonly milliseconds: number;
  readonly error: string;
}

/** A socket file's absolute path, or `host:port`. Either may have its scheme. */
export function controlEndpoint(typed: string): NetConnectOpts {
  const address = typed.trim().replace(/^(?:unix|tcp):(?:\/\/)?/, '');
  if (address.startsWith('/')) return { path: address };
  const url = URL.canParse(`tcp://${address}`) ? new URL(`tcp://${address}`) : undefined;
  if (url?.port) return { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port) };
  throw new LiveError('bad-input', 'Give the absolute path of a socket file, or host:port.');
}

/** Receptor's control service. It is only ever asked: `reload` would drop the node's links. */
export class ControlSocket {
  private readonly endpoint: NetConnectOpts;

  constructor(
    readonly address: string,
    private readonly patienceMs = PATIENCE_MS,
  ) {
    this.endpoint = controlEndpoint(address);
  }

  async status(signal?: AbortSignal): Promise<ReceptorStatus> {
    const reply = await this.ask({ command: 'status' }, signal);
    const id = text(reply.NodeID);
    const routes = new Map([...entriesOf(reply.RoutingTable), [id, id]]);
    const costs = new Map(entriesOf(reply.KnownConnectionCosts));
    const advertised = new Map(rowsOf(reply.Advertisements).map((row) => [text(row.NodeID), row]));
    const nodes = [...new Set([id, ...routes.keys(), ...costs.keys(), ...advertised.keys()])].map((node) => ({
      id: node,
      via: text(routes.get(node)) || undefined,
      neighbours: entriesOf(costs.get(node)).map(([next, cost]) => ({ id: next, cost: number(cost) })),
      workTypes: rowsOf(advertised.get(node)?.WorkCommands).map(({ WorkType, Secure }) => ({
        name: text(WorkType),
        signed: Secure === true,
      })),
      advertisedAt: text(advertised.get(node)?.Time) || undefined,
    }));
    return { id, version: text(reply.Version), nodes };
  }

  async ping(target: string, signal?: AbortSignal): Promise<Echo> {
    return toEcho(await this.ask({ command: 'ping', target }, signal));
  }

  async traceroute(target: string, signal?: AbortSignal): Promise<Echo[]> {
    return Object.values(await this.ask({ command: 'traceroute', target }, signal)).map((step) => toEcho(rowOf(step)));
  }

  /** As JSON, so that a node's name cannot end the line and start another command. */
  private async ask(command: object, signal?: AbortSignal): Promise<Row> {
    const timeout = AbortSignal.timeout(this.patienceMs);
    const socket = connect({ ...this.endpoint, signal: signal ? AbortSignal.any([signal, timeout]) : timeout });
    socket.on('data', () => {
      if (socket.bytesRead > MAX_BYTES)
        socket.destroy(new LiveError('too-large', `${this.address} sent more than ${MAX_BYTES / 2 ** 20} MB.`));
    });
    try {
      let isGreeted = false;
      for await (const line of createInterface({ input: socket })) {
        if (isGreeted) return this.parse(line);
        if (!line.startsWith('Receptor Control')) break;
        isGreeted = true;
        socket.write(`${JSON.stringify(command)}\n`);
      }
      throw this.stranger();
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof LiveError) throw error;
      throw timeout.aborted
        ? new LiveError('unreachable', `${this.address} did not answer within ${this.patienceMs / 1000} seconds.`)
        : networkError(this.address, error);
    } finally {
      socket.on('error', () => undefined).destroySoon();
    }
  }

  private parse(line: string): Row {
    if (line.startsWith('ERROR: ')) throw new LiveError('rejected', `Receptor refused: ${text(line.slice(7, 300))}`);
    try {
      return rowOf(JSON.parse(line));
    } catch {
      throw this.stranger();
    }
  }

  private stranger(): LiveError {
    return new LiveError(
      'rejected',
      `${this.address} is no plain receptor control service. It may be a listener for peers, or demand TLS.`,
    );
  }
}

const toEcho = (row: Row): Echo => ({
  from: text(row.From),
  milliseconds: number(row.Time) / 1e6,
  error: text(row.Error),
});
