import { STOPS_NODE, type Effect } from '../../core';
import type { Entry } from './entry';
import { entriesNamed, type ReceptorConfig } from './model';
import { BACKENDS } from './table';

export const dropsEntry = ({ at }: Entry): Effect => ({ kind: 'drops-entry', subject: at });

export const breaksLinksOf = ({ at }: Entry): Effect => ({ kind: 'breaks-link', subject: at });

/** What it does when receptor refuses an entry. The mapping format logs that and carries on, while a backend is left. */
export function refusalOf(config: ReceptorConfig, entry: Entry): Effect {
  if (entry.layout === 'list' || entry.name === 'node') return STOPS_NODE;
  const [backend, another] = entriesNamed(config, ...BACKENDS);
  const isOnlyBackend = config.complete && backend === entry && !another;
  return isOnlyBackend ? STOPS_NODE : dropsEntry(entry);
}
