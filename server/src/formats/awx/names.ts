import {
  mention,
  namesIn,
  nodesNear,
  offersOf,
  type Mention,
  type Offer,
  type OutlineItem,
  type Project,
  type Slot,
  type Source,
} from '../../core';
import { get, stringOf } from '../../syntax';
import { estateOf, itemsIn } from './estate';
import type { AwxFile } from './model';
import { referencesOf } from './references';

const KINDS = { instance: 'node', instance_group: 'instance group' } as const;

export const mentionsIn = ({ source }: AwxFile, project: Project): Mention[] =>
  itemsIn(source, project).flatMap((item) => [
    ...(item.subject === 'user'
      ? []
      : mention(source, get(item.options, item.subject === 'instance' ? 'hostname' : 'name'), {
          kind: KINDS[item.subject],
          defines: true,
        })),
    ...referencesOf(item).flatMap(({ subject, name }) =>
      mention(source, name, { kind: KINDS[subject], defines: false }),
    ),
  ]);

export const outlineOf = ({ items }: AwxFile): OutlineItem[] =>
  items.map(({ subject, origin, at, options, written }) => ({
    name: stringOf(get(options, 'hostname') ?? get(options, 'name')) ?? origin,
    detail: subject === 'user' ? origin : subject.replace('_', ' '),
    kind: 'entry',
    at,
    whole: written.node,
  }));

export function offersIn({ path, isKey }: Slot, source: Source, project: Project): Iterable<Offer> {
  if (isKey) return [];
  if (/\.instance_groups(?:\.name)?$/.test(path))
    return [
      ...namesIn(project, 'instanceGroups', 'instance group'),
      ...offersOf(['default', 'controlplane'], 'built in'),
    ];
  const nodes = nodesNear(project, source);
  const ids = (some: typeof nodes): (string | undefined)[] => some.map(({ id }) => id.value ?? undefined);
  if (path.endsWith('.peers'))
    return offersOf(ids(nodes.filter(({ listeners }) => listeners.items.length > 0)), 'listens');
  if (path.endsWith('.hostname')) return offersOf(ids(nodes), 'node');
  return /\.(?:instances|policy_instance_list)$/.test(path)
    ? offersOf(
        [
          ...ids(nodes.filter(({ type }) => type !== 'hop')),
          ...project
            .ask(estateOf)
            .names('instance')
            .filter((name) => !ids(nodes).includes(name)),
        ],
        'instance',
      )
    : [];
}
