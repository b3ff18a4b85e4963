import { STOPS_NODE, type Effect } from '../../core';
import { text, type Entry } from './entry';
import { entriesNamed, type ReceptorConfig } from './model';
import { BACKENDS, LISTENERS } from './table';

export const dropsEntry = ({ at }: Entry): Effect => ({ kind: 'drops-entry', subject: at });

export const breaksLinksOf = ({ at }: Entry): Effect => ({ kind: 'breaks-link', subject: at });

/** The effect of an entry that receptor refuses. In the mapping format it carries on while a backend is left. */
export function refusalOf(config: ReceptorConfig, entry: Entry): Effect {
  if (entry.layout === 'list' || entry.name === 'node') return STOPS_NODE;
  const backends = entriesNamed(config, ...BACKENDS);
  const isLost = (backend: Entry): boolean => backend === entry || needsTlsEntry(config, backend, entry);
  const losesAllBackends = config.complete && backends.length > 0 && backends.every(isLost);
  return losesAllBackends ? STOPS_NODE : dropsEntry(entry);
}

/** Whether a listener or peer names a TLS entry that only this one can be. */
function needsTlsEntry(config: ReceptorConfig, backend: Entry, entry: Entry): boolean {
  const kind = LISTENERS.includes(backend.name) ? 'tls-server' : 'tls-client';
  const wanted = text(backend, 'tls').value;
  if (entry.name !== kind || !wanted) return false;
  const others = entriesNamed(config, kind).filter((other) => other !== entry);
  return others.every((other) => text(other, 'name').value !== wanted);
}
