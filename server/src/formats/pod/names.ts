import {
  anchor,
  mention,
  offersOf,
  type Mention,
  type Offer,
  type OutlineItem,
  type RenamePlan,
  type RenameRequest,
  type Slot,
} from '../../core';
import { child, get, itemsOf, listOf, stringOf, textOf, type Value } from '../../syntax';
import type { PodFile } from './model';
import { allContainers, isVisibleList, type PodSpec } from './spec';

const mountListsOf = (pod: PodSpec): (Value | undefined)[] =>
  allContainers(pod).flatMap((container) => [get(container, 'volumeMounts'), get(container, 'volumeDevices')]);

export const mentionsIn = ({ source, overrides }: PodFile): Mention[] =>
  overrides.flatMap(({ meant: pod }) => {
    const named = (items: readonly Value[], defines: boolean): Mention[] =>
      items.flatMap((item) => mention(source, get(item, 'name'), { kind: 'volume', defines, scope: pod }));
    return [...named(pod.volumes, true), ...named(mountListsOf(pod).flatMap(listOf), false)];
  });

export function planRename({ overrides }: PodFile, { mention: { scope } }: RenameRequest): RenamePlan | undefined {
  const pod = overrides.find(({ meant }) => meant === scope)?.meant;
  if (!pod) return undefined;
  const lists = [get(pod.pod, 'spec', 'volumes'), ...mountListsOf(pod)];
  const isVisible =
    [...lists, get(pod.pod, 'spec', 'containers'), get(pod.pod, 'spec', 'initContainers')].every(isVisibleList) &&
    lists.flatMap(listOf).every((item) => get(item, 'name')?.type !== 'unknown');
  return isVisible
    ? { moves: [] }
    : { refusal: "A template hides a volume's or a mount's name, which may be this one." };
}

export const outlineOf = ({ overrides }: PodFile): OutlineItem[] =>
  overrides.flatMap(({ actual: { containers, initContainers, volumes } }) =>
    Object.entries({ 'init container': initContainers, container: containers, volume: volumes }).flatMap(
      ([detail, items]) =>
        items.flatMap((item): OutlineItem[] => {
          const name = get(item, 'name');
          return name?.node
            ? [
                {
                  name: stringOf(name) ?? textOf(name.node) ?? '',
                  detail,
                  kind: 'entry',
                  at: anchor(name),
                  whole: item.node,
                },
              ]
            : [];
        }),
    ),
  );

export function offersIn({ path, isKey, chain: [root] }: Slot): Iterable<Offer> {
  const spec = child(root, 'spec');
  const namesOf = (items: readonly Parameters<typeof itemsOf>[0][]): (string | undefined)[] =>
    items.flatMap(itemsOf).map((item) => textOf(child(item, 'name')));
  if (isKey) return [];
  if (/\.volume(?:Mounts|Devices)\.name$/.test(path)) return offersOf(namesOf([child(spec, 'volumes')]), 'volume');
  const mounts = ['containers', 'initContainers']
    .flatMap((list) => itemsOf(child(spec, list)))
    .map((each) => child(each, 'volumeMounts'));
  const defined = namesOf([child(spec, 'volumes')]);
  return path === 'spec.volumes.name'
    ? offersOf(
        namesOf(mounts).filter((name) => !defined.includes(name)),
        'is mounted',
      )
    : [];
}
