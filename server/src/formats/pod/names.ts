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
import { child, get, itemsOf, listOf, stringOf, textOf, type Node, type Value } from '../../syntax';
import type { PodFile } from './model';
import { containerListsOf, isVisibleList, mountListsOf } from './spec';

export function mentionsIn({ source, overrides }: PodFile): Mention[] {
  return overrides.flatMap(({ meant: pod }) => {
    const mentionsOf = (items: readonly Value[], defines: boolean): Mention[] =>
      items.flatMap((item) => mention(source, get(item, 'name'), { kind: 'volume', defines, scope: pod }));
    const mounts = mountListsOf(pod).flatMap(listOf);
    return [...mentionsOf(pod.volumes, true), ...mentionsOf(mounts, false)];
  });
}

export function planRename({ overrides }: PodFile, { mention: { scope } }: RenameRequest): RenamePlan | undefined {
  const pod = overrides.find(({ meant }) => meant === scope)?.meant;
  if (!pod) return undefined;
  const lists = [get(pod.pod, 'spec', 'volumes'), ...mountListsOf(pod)];
  const areListsVisible = [...lists, ...containerListsOf(pod)].every(isVisibleList);
  const areNamesVisible = lists.flatMap(listOf).every((item) => get(item, 'name')?.type !== 'unknown');
  if (areListsVisible && areNamesVisible) return { moves: [] };
  return { refusal: "A template hides a volume's or a mount's name, which may be this one." };
}

export function outlineOf({ overrides }: PodFile): OutlineItem[] {
  return overrides.flatMap(({ actual }) => [
    ...outlineItems(actual.initContainers, 'init container'),
    ...outlineItems(actual.containers, 'container'),
    ...outlineItems(actual.volumes, 'volume'),
  ]);
}

function* outlineItems(items: readonly Value[], detail: string): Generator<OutlineItem> {
  for (const item of items) {
    const name = get(item, 'name');
    if (!name?.node) continue;
    const text = stringOf(name) ?? textOf(name.node) ?? '';
    yield { name: text, detail, kind: 'entry', at: anchor(name), whole: item.node };
  }
}

const namesInList = (list: Node | undefined): (string | undefined)[] =>
  itemsOf(list).map((item) => textOf(child(item, 'name')));

export function offersIn({ path, isKey, chain: [root] }: Slot): Iterable<Offer> {
  if (isKey) return [];
  const spec = child(root, 'spec');
  const defined = namesInList(child(spec, 'volumes'));
  if (/\.volume(?:Mounts|Devices)\.name$/.test(path)) return offersOf(defined, 'volume');
  if (path !== 'spec.volumes.name') return [];

  const containers = [...itemsOf(child(spec, 'containers')), ...itemsOf(child(spec, 'initContainers'))];
  const mounted = containers.flatMap((container) => namesInList(child(container, 'volumeMounts')));
  const missing = mounted.filter((name) => !defined.includes(name));
  return offersOf(missing, 'is mounted');
}
