import {
  mention,
  namesIn,
  nodesNear,
  offersOf,
  type Mention,
  type NodeFacts,
  type Offer,
  type OutlineItem,
  type Project,
  type Slot,
  type Source,
} from '../../core';
import { get, stringOf } from '../../syntax';
import { configAsCode, entriesIn, nameOption } from './as-code';
import type { AwxEntry, AwxFile } from './model';
import { referencesOf } from './references';
import { BUILT_IN_GROUPS } from './vocabulary';

const KINDS = { instance: 'node', instance_group: 'instance group' } as const;

export function mentionsIn({ source }: AwxFile, project: Project): Mention[] {
  return entriesIn(source, project).flatMap((entry) => [...definitionIn(entry), ...usesIn(entry)]);
}

function definitionIn({ source, subject, options }: AwxEntry): Mention[] {
  if (subject === 'group_consumer') return [];
  return mention(source, get(options, nameOption(subject)), { kind: KINDS[subject], defines: true });
}

const usesIn = (entry: AwxEntry): Mention[] =>
  referencesOf(entry).flatMap(({ subject, name }) =>
    mention(entry.source, name, { kind: KINDS[subject], defines: false }),
  );

export const outlineOf = ({ entries }: AwxFile): OutlineItem[] =>
  entries.map(({ subject, origin, at, options, written }) => ({
    name: stringOf(get(options, 'hostname') ?? get(options, 'name')) ?? origin,
    detail: subject === 'group_consumer' ? origin : subject.replace('_', ' '),
    kind: 'entry',
    at,
    whole: written.node,
  }));

const idsOf = (nodes: readonly NodeFacts[]): (string | undefined)[] => nodes.map(({ id }) => id.value ?? undefined);

export function offersIn({ path, isKey }: Slot, source: Source, project: Project): Iterable<Offer> {
  if (isKey) return [];
  if (/\.instance_groups(?:\.name)?$/.test(path)) {
    return [...namesIn(project, 'instanceGroups', 'instance group'), ...offersOf(BUILT_IN_GROUPS, 'built in')];
  }
  const nodes = nodesNear(project, source);
  if (path.endsWith('.peers')) {
    const listening = nodes.filter(({ listeners }) => listeners.items.length > 0);
    return offersOf(idsOf(listening), 'listens');
  }
  if (path.endsWith('.hostname')) return offersOf(idsOf(nodes), 'node');
  if (!/\.(?:instances|policy_instance_list)$/.test(path)) return [];

  const nodeIds = new Set(idsOf(nodes));
  const onlyAdjusted = project
    .ask(configAsCode)
    .names('instance')
    .filter((name) => !nodeIds.has(name));
  const runningJobs = nodes.filter(({ type }) => type !== 'hop');
  return offersOf([...idsOf(runningJobs), ...onlyAdjusted], 'instance');
}
