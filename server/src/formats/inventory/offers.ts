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

/** Inside `{{ }}` or `{% %}`. Nothing elsewhere. */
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
  const { path, isKey } = slot;
  return (
    inTemplate(slot, source, project) ??
    (!isKey ? inValue(path, source, project) : path === '' ? variables(project) : [])
  );
}

export function offersInYaml(slot: Slot, source: Source, project: Project): Iterable<Offer> {
  const { path, isKey } = slot;
  if (!isKey) return offersInVars(slot, source, project);
  if (/^$|\.children$/.test(path)) return groups(project);
  if (path.endsWith('.hosts')) return hosts(project);
  // A host's name may have dots, so its variables are told by the depth.
  const section = slot.chain.at(-4);
  const isHost =
    /\.hosts\./.test(path) &&
    section?.kind === 'mapping' &&
    section.pairs.some(
      ({ key, value }) => value === slot.chain.at(-3) && key.kind === 'scalar' && key.text === 'hosts',
    );
  return isHost || path.endsWith('.vars') ? variables(project) : [];
}

/** In INI the slot's path is the kind of its section. */
export function offersInIni(slot: Slot, source: Source, project: Project): Iterable<Offer> {
  const { before, path, isKey } = slot;
  const assigned = /(\w+)\s*=\S*$/.exec(before)?.[1];
  if (isKey) return variables(project);
  if (/^\s*\[$/.test(before) || (path === 'children' && before.trim() === '')) return groups(project);
  return (
    inTemplate(slot, source, project) ??
    (assigned ? inValue(assigned, source, project) : before.trim() === '' ? hosts(project) : [])
  );
}
