import {
  addressOffer,
  endpointsOf,
  namesIn,
  nodesNear,
  type Offer,
  type Project,
  type Slot,
  type Source,
} from '../../core';
import { expectedInPlaybook, expectedInValue, type Expected } from './binder/expected';

const groups = (project: Project): Iterable<Offer> => namesIn(project, 'groups', 'group');
const hosts = (project: Project): Iterable<Offer> => namesIn(project, 'hosts', 'host');
const variables = (project: Project): Iterable<Offer> => namesIn(project, 'variables', 'variable');

const NAMES = { group: groups, host: hosts, variable: variables };

const offersFor = (kinds: readonly Expected[], project: Project): Offer[] =>
  kinds.flatMap((kind) => [...NAMES[kind](project)]);

/** The names that fit inside `{{ }}` or `{% %}`. Outside a tag it gives no list at all. */
function inTemplate(slot: Slot, source: Source, project: Project): Iterable<Offer> | undefined {
  const kinds = expectedInValue(slot, source);
  return kinds && offersFor(kinds, project);
}

export function offersInPlaybook(slot: Slot, source: Source, project: Project): Iterable<Offer> {
  return offersFor(expectedInPlaybook(slot, source) ?? [], project);
}

function inValue(name: string, source: Source, project: Project): Iterable<Offer> {
  if (name.endsWith('receptor_peers.address')) return endpointsOf(nodesNear(project, source)).map(addressOffer);
  if (/receptor_peers(?:\.host)?$/.test(name)) return hosts(project);
  return /(?:^|\.)peers$/.test(name) ? [...groups(project), ...hosts(project)] : [];
}

export function offersInVars(slot: Slot, source: Source, project: Project): Iterable<Offer> {
  const inTag = inTemplate(slot, source, project);
  if (inTag) return inTag;
  if (!slot.isKey) return inValue(slot.path, source, project);
  return slot.path === '' ? variables(project) : [];
}

export function offersInYaml(slot: Slot, source: Source, project: Project): Iterable<Offer> {
  const { path, isKey } = slot;
  if (!isKey) return offersInVars(slot, source, project);
  if (path === '' || path.endsWith('.children')) return groups(project);
  if (path.endsWith('.hosts')) return hosts(project);
  return path.endsWith('.vars') || isBelowHost(slot) ? variables(project) : [];
}

/** A host's name may have dots, so its path does not tell how deep a key lies. The tree does. */
function isBelowHost({ path, chain }: Slot): boolean {
  const group = chain.at(-4);
  const section = chain.at(-3);
  if (!path.includes('.hosts.') || group?.kind !== 'mapping') return false;
  return group.pairs.some(({ key, value }) => value === section && key.kind === 'scalar' && key.text === 'hosts');
}

/** In INI the slot's path is the kind of its section. */
export function offersInIni(slot: Slot, source: Source, project: Project): Iterable<Offer> {
  const { before, path, isKey } = slot;
  if (isKey) return variables(project);

  const startsLine = before.trim() === '';
  const opensHeader = /^\s*\[$/.test(before);
  if (opensHeader || (startsLine && path === 'children')) return groups(project);

  const inTag = inTemplate(slot, source, project);
  if (inTag) return inTag;
  const assigned = /(\w+)\s*=\S*$/.exec(before)?.[1];
  if (assigned) return inValue(assigned, source, project);
  return startsLine ? hosts(project) : [];
}
