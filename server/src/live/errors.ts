export type LiveErrorKind =
  | 'bad-input'
  | 'unreachable'
  | 'untrusted'
  | 'refused'
  | 'forbidden'
  | 'not-found'
  | 'rejected'
  | 'conflict'
  | 'busy'
  | 'server-error'
  | 'not-awx'
  | 'too-large';

/** A failure with a message fit to show. It never holds a secret, nor a server's text about one. */
export class LiveError extends Error {
  override readonly name = 'LiveError';

  constructor(
    readonly kind: LiveErrorKind,
    message: string,
    /** Worth another try, after this many milliseconds if the server said so. */
    readonly retry?: { readonly afterMs?: number },
    /** Of a refused write: the server's reason for each field. */
    readonly fields?: ReadonlyMap<string, string>,
  ) {
    super(message);
  }
}

const NETWORK: Partial<Record<string, string>> = {
  ECONNREFUSED: 'nothing listens there',
  ENOENT: 'there is no such socket file',
  EACCES: 'this user may not open it',
  ENOTFOUND: 'the name does not resolve',
  EAI_AGAIN: 'the name cannot be resolved just now',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
  ETIMEDOUT: 'the connection timed out',
  ECONNRESET: 'it dropped the connection',
  EPIPE: 'it dropped the connection',
  EPROTO: 'it does not speak TLS on that port',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak TLS on that port',
};
const CERTIFICATE: Partial<Record<string, string>> = {
  CERT_HAS_EXPIRED: 'has expired',
  CERT_NOT_YET_VALID: 'is not valid yet',
  ERR_TLS_CERT_ALTNAME_INVALID: 'is for another name',
};

export function networkError(origin: string, error: unknown): LiveError {
  const code = codeOf(error);
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    const problem = CERTIFICATE[code] ?? 'is from an authority that this machine does not trust';
    return new LiveError('untrusted', `The certificate of ${origin} ${problem}.`);
  }
  const isPassing = ['ECONNRESET', 'EPIPE', 'EAI_AGAIN'].includes(code);
  return new LiveError(
    'unreachable',
    `Cannot reach ${origin}: ${NETWORK[code] ?? `the connection failed (${code})`}.`,
    isPassing ? {} : undefined,
  );
}

/** Nothing in place of some kinds of failure. */
export async function unless<T>(kinds: readonly LiveErrorKind[], attempt: Promise<T>): Promise<T | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (error instanceof LiveError && kinds.includes(error.kind)) return undefined;
    throw error;
  }
}

export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? 'unknown';
