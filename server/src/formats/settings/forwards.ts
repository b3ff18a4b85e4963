import { splitHostPort, type Forward } from '../../core';
import { booleanOf, get, stringOf, type Value } from '../../syntax';

function addressOf(value: Value | undefined): Forward['from'] | undefined {
  const address = splitHostPort(stringOf(value) ?? '');
  if (typeof address === 'string') return undefined;
  const port = Number(address.port);
  return port > 0 ? { host: address.host, port } : undefined;
}

/** One item of `forwards`, or none if it lacks an address. */
export function readForward(item: Value): Forward[] {
  const from = addressOf(get(item, 'from'));
  const to = addressOf(get(item, 'to'));
  const endsTls = booleanOf(get(item, 'endsTls')) ?? false;
  return from && to ? [{ from, to, endsTls }] : [];
}
