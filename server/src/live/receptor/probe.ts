import { X509Certificate } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, isIPv6, type Socket } from 'node:net';
import { hostname } from 'node:os';
import { connect as connectTls, type PeerCertificate } from 'node:tls';
import pLimit from 'p-limit';
import WebSocket from 'ws';
import type { Probe, ProbeTarget } from '../../protocol';
import { codeOf } from '../errors';
import { rowOf, text } from '../json';

const PATIENCE_MS = 5000;
const SIDE_BY_SIDE = 16;
const MAX_GREETING = 2 + 0xffff;
const WANTS_CERTIFICATE = /CERTIFICATE_REQUIRED|ALERT_BAD_CERTIFICATE|ALERT_HANDSHAKE_FAILURE/;

type Seen = Pick<Probe, 'failure' | 'tls' | 'greeting'>;

/**
 * Looks at listeners from this machine. It only ever reads: a greeting of ours would join the mesh.
 * There is no probe for UDP, where an empty datagram ends receptor.
 */
export function probeAll(targets: readonly ProbeTarget[], patienceMs = PATIENCE_MS): Promise<Probe[]> {
  return pLimit(SIDE_BY_SIDE).map(targets, async (target) => {
    const base = { ...target, from: hostname() };
    try {
      await lookup(target.host);
    } catch (error) {
      return { ...base, failure: { step: 'dns', code: codeOf(error) } };
    }
    return { ...base, ...(await look(target, AbortSignal.timeout(patienceMs))) };
  });
}

async function look(target: ProbeTarget, signal: AbortSignal): Promise<Seen & Pick<Probe, 'ip'>> {
  const sockets: Socket[] = [];
  const open = async (): Promise<Socket> => {
    const socket = connect(target.port, target.host).on('error', () => undefined);
    sockets.push(socket);
    await once(socket, 'connect', { signal });
    return socket;
  };
  const failed = (step: 'tcp' | 'greeting', error: unknown): Seen => ({
    failure: { step, code: signal.aborted ? 'ETIMEDOUT' : codeOf(error) },
  });
  let ip: string | undefined;
  let tls: Probe['tls'];
  try {
    const socket = await open();
    ip = socket.remoteAddress;
    // TLS goes first, since a TLS listener hangs up on one second of silence.
    const servername = isIP(target.host) ? undefined : target.host;
    const secure = connectTls({ socket, servername, rejectUnauthorized: false }).on('error', () => undefined);
    sockets.push(secure);
    const refusal = await once(secure, 'secureConnect', { signal }).then(() => '', codeOf);
    const raw = (secure.getPeerCertificate() as Partial<PeerCertificate> | null)?.raw;
    const certificate = raw && new X509Certificate(raw).toString();
    if (WANTS_CERTIFICATE.test(refusal)) return { ip, tls: { certificate, wantsClientCertificate: true } };
    tls = refusal ? undefined : { certificate, wantsClientCertificate: false };
    const frame =
      target.protocol === 'ws'
        ? await firstMessage(target, tls !== undefined, signal)
        : await firstFrame(tls ? secure : await open(), signal);
    return { ip, tls, ...greetingOf(frame) };
  } catch (error) {
    // Under TLS 1.3 the refusal comes after the handshake.
    if (tls && WANTS_CERTIFICATE.test(codeOf(error))) return { ip, tls: { ...tls, wantsClientCertificate: true } };
    return { ip, tls, ...failed(ip ? 'greeting' : 'tcp', error) };
  } finally {
    // A reset would leave an error in the node's log.
    for (const socket of sockets.reverse()) socket.resume().destroySoon();
  }
}

function firstFrame(socket: Socket, signal: AbortSignal): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let seen = Buffer.alloc(0);
    signal.throwIfAborted();
    signal.addEventListener('abort', reject);
    socket.on('error', reject).on('close', () => resolve(Buffer.alloc(0)));
    socket.on('data', (chunk: Buffer) => {
      seen = Buffer.concat([seen, chunk]).subarray(0, MAX_GREETING);
      if (seen.length > 2 && (seen[2] !== 1 || seen.length >= 2 + seen.readUInt16LE()))
        resolve(seen.subarray(2, 2 + seen.readUInt16LE()));
    });
  });
}

async function firstMessage({ host, port, path }: ProbeTarget, secure: boolean, signal: AbortSignal): Promise<Buffer> {
  const url = new URL(`${secure ? 'wss' : 'ws'}://${isIPv6(host) ? `[${host}]` : host}:${port}`);
  url.pathname = path;
  const socket = new WebSocket(url, { rejectUnauthorized: false, maxPayload: MAX_GREETING });
  try {
    const [message] = (await once(socket, 'message', { signal })) as [Buffer];
    return message;
  } finally {
    socket.on('error', () => undefined).terminate();
  }
}

/** Byte 1, then JSON. */
function greetingOf(frame: Buffer): Seen {
  const stranger: Seen = { failure: { step: 'greeting', code: 'NOT_RECEPTOR' } };
  try {
    const { NodeID, Connections } = rowOf(frame[0] === 1 && JSON.parse(frame.subarray(1).toString()));
    return NodeID
      ? { greeting: { nodeId: text(NodeID), neighbours: Object.keys(rowOf(Connections)).map(text) } }
      : stranger;
  } catch {
    return stranger;
  }
}
