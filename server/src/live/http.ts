import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { LiveError, networkError } from './errors';

export interface Transport {
  readonly verifyTls: boolean;
  /** PEM text, to trust in place of the system's authorities. */
  readonly ca?: string | undefined;
  /** A proxy's. */
  readonly agent?: http.Agent | undefined;
  /** A kubeconfig's own agent and certificates. */
  readonly options?: https.RequestOptions;
  readonly timeoutMs?: number | undefined;
}

export interface Request {
  readonly method: string;
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface Reply {
  readonly status: number;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: Buffer;
}

const TIMEOUT_MS = 30_000;
const MAX_BYTES = 32 * 1024 * 1024;

/**
 * One exchange, bounded in time and size. It follows no redirect. It uses `http` and `https` rather than `fetch`,
 * because those are what VS Code gives its proxy settings and system certificates to.
 */
export async function exchange({ method, url, headers, body, signal }: Request, transport: Transport): Promise<Reply> {
  const { verifyTls, ca, agent, timeoutMs = TIMEOUT_MS } = transport;
  const timeout = AbortSignal.timeout(timeoutMs);
  const options = {
    agent,
    ca,
    ...transport.options,
    method,
    headers,
    rejectUnauthorized: verifyTls,
    // Inside a proxy's tunnel, Node would compare the certificate of an IP address with "localhost".
    checkServerIdentity: (_: string, certificate: PeerCertificate) =>
      checkServerIdentity(transport.options?.servername ?? urlToHttpOptions(url).hostname ?? '', certificate),
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  };
  try {
    const request = (url.protocol === 'https:' ? https : http).request(url, options).end(body);
    const [response] = (await once(request, 'response')) as [http.IncomingMessage];
    // Once the reply has begun, its own stream reports the failure.
    request.on('error', () => undefined);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_BYTES)
        throw new LiveError('too-large', `${url.origin} sent more than ${MAX_BYTES / 2 ** 20} MB in one reply.`);
      chunks.push(chunk);
    }
    return { status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks) };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof LiveError) throw error;
    if (timeout.aborted)
      throw new LiveError('unreachable', `${url.origin} did not answer within ${timeoutMs / 1000} seconds.`);
    throw networkError(agent ? `${url.origin} through the proxy` : url.origin, error);
  }
}
