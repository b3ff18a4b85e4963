import { LiveError } from '../errors';
import type { Reply } from '../http';
import { entriesOf, text } from '../json';

const MAX_REASON = 300;

function fieldsOf(body: string): Map<string, string> {
  try {
    const fields = entriesOf(JSON.parse(body));
    return new Map(
      fields.map(([field, reasons]) => [field, [reasons].flat().map(text).join(' ').slice(0, MAX_REASON)]),
    );
  } catch {
    return new Map();
  }
}

/** AWX's own text for a 401 says that no credentials were sent, even when wrong ones were, so it is not shown. */
export function failure({ origin, pathname }: URL, { status, headers, body }: Reply, secret: string): LiveError {
  if (status === 401)
    return new LiveError('refused', `${origin} refused the login. Check the token, or the user name and password.`);
  if (status === 403)
    return new LiveError(
      'forbidden',
      `This login is not permitted to use ${pathname}. It lacks a role, or its token can only read.`,
    );
  if (status === 407)
    return new LiveError('unreachable', `The proxy on the way to ${origin} wants a login, or refused the one given.`);
  if (status === 404) return new LiveError('not-found', `${origin} has nothing at ${pathname}.`);
  if (status === 429) {
    const seconds = Number(headers['retry-after']);
    return new LiveError(
      'busy',
      `${origin} is getting too many requests. Try again later.`,
      seconds >= 0 ? { afterMs: seconds * 1000 } : {},
    );
  }
  if (status >= 500) {
    const advice = status === 500 ? 'Its log has the cause.' : 'AWX may be down or restarting.';
    return new LiveError('server-error', `${origin} failed with status ${status}. ${advice}`, {});
  }
  const fields = status === 400 ? fieldsOf(body.toString().replaceAll(secret, '…')) : new Map<string, string>();
  const reasons = [...fields].map(([field, reason]) =>
    /^(?:__all__|msg|detail)$/.test(field) ? reason : `${field}: ${reason}`,
  );
  if (fields.size > 0) return new LiveError('rejected', `AWX refused it. ${reasons.join(' ')}`, undefined, fields);
  return new LiveError('rejected', `${origin} rejected the request for ${pathname} with status ${status}.`);
}
