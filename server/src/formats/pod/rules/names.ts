import {
  anchor,
  changeTo,
  defineRule,
  nameOf,
  quote,
  replace,
  fix,
  type Finding,
  type Fix,
  type Rule,
  type Source,
  type Site,
} from '../../../core';
import { entriesOf, get, listOf, stringOf, type StringValue, type Value } from '../../../syntax';
import { envName, labelValue, syntaxOfKeys, syntaxOfValues, type Syntax } from '../name-syntax';
import { allContainers, REJECTED, typeOf, valuesOfType, type PodSpec } from '../spec';
import { withSpec } from './examples';

function* faultsAt(pod: PodSpec, site: Site): Generator<Finding> {
  const { entry, parent } = site;
  const type = typeOf(parent?.schema);
  if (!entry || !type) return;
  // A node's name may be longer than a label's value.
  if (parent?.parent?.entry?.name === 'matchFields') return;
  const valueSyntax = syntaxOfValues(type, entry.name);
  if (valueSyntax) yield* invalidValues(pod, site, valueSyntax);
  const keySyntax = syntaxOfKeys(entry.name);
  if (keySyntax) yield* invalidKeys(site, keySyntax);
}

function partsOf(value: Value): readonly Value[] {
  if (value.type === 'map') return entriesOf(value).map((entry) => entry.value);
  return value.type === 'list' ? value.items : [value];
}

function* invalidValues(pod: PodSpec, site: Site, syntax: Syntax): Generator<Finding> {
  const mayBeEmpty = site.value.type !== 'list' || syntax === labelValue;
  for (const part of partsOf(site.value)) {
    if (part.type !== 'string' || (part.value === '' && mayBeEmpty) || syntax.test(part.value)) continue;
    // An environment variable's name with "=" in it holds the value too, which may be a secret.
    const shown = syntax === envName ? 'this name' : quote(part.value);
    yield {
      at: anchor(part, site.entry?.key),
      message: `${nameOf(site)} cannot hold ${shown}, so ${REJECTED}. It must be ${syntax.wanted}.`,
      fixes: repairsOf(pod, site, part, syntax),
    };
  }
}

function repairsOf(pod: PodSpec, site: Site, name: StringValue, syntax: Syntax): readonly Fix[] {
  const repair = syntax.repair?.(name.value);
  if (!repair || !syntax.test(repair)) return [];
  const isVolumeName = typeOf(site.parent?.schema) === 'Volume';
  return isVolumeName ? renameVolume(pod, name.value, repair) : changeTo(anchor(name), repair);
}

function* invalidKeys(site: Site, syntax: Syntax): Generator<Finding> {
  for (const { name, key } of entriesOf(site.value)) {
    if (key.type === 'unknown' || syntax.test(name)) continue;
    yield {
      at: anchor(key),
      message: `${quote(name)} cannot be a key of ${nameOf(site)}, so ${REJECTED}. It must be ${syntax.wanted}.`,
    };
  }
}

function renameVolume(pod: PodSpec, from: string, to: string): Fix[] {
  const names = valuesOfType(pod, 'Volume', 'VolumeMount', 'VolumeDevice').flatMap((value) => get(value, 'name') ?? []);
  const nodes = new Set(names.filter((name) => stringOf(name) === from).map((name) => anchor(name)));
  const isFree = !names.some((name) => stringOf(name) === to);
  return fix(`Rename to ${quote(to)}, with its mounts`, isFree, ...[...nodes].map((node) => replace(node, to)));
}

export const invalidName: Rule<PodSpec> = defineRule({
  id: 'pod/invalid-name',
  severity: 'error',
  reason:
    'The API server holds names, labels, paths and addresses to a syntax. The name of a volume or container has no `_`, no dot and no capital. A label value has no space. A `subPath` is relative.',
  bad: 'metadata:\n  labels:\n    team: Network Operations\n',
  good: 'metadata:\n  labels:\n    team: network-operations\n',
  check: (pod) => pod.sites.flatMap((site) => [...faultsAt(pod, site)]),
});

const duplicateName = defineRule<PodSpec>({
  id: 'pod/duplicate-name',
  severity: 'error',
  reason:
    'Containers and volumes need names of their own, and a container can mount only one thing at a path. A repeated environment variable is accepted, and hides the first: that is a warning.',
  bad: withSpec('initContainers:\n  - name: worker\n    image: registry.example.com/prepare:1'),
  good: withSpec('initContainers:\n  - name: prepare\n    image: registry.example.com/prepare:1'),
  *check(pod) {
    const { source } = pod;
    yield* repeats(source, allContainers(pod), 'name', 'container');
    yield* repeats(source, pod.volumes, 'name', 'volume');
    const constraints = listOf(get(pod.pod, 'spec', 'topologySpreadConstraints'));
    for (const when of ['DoNotSchedule', 'ScheduleAnyway']) {
      const alike = constraints.filter((each) => stringOf(get(each, 'whenUnsatisfiable')) === when);
      yield* repeats(source, alike, 'topologyKey', `${quote(when)} constraint`);
    }
    for (const container of allContainers(pod)) {
      yield* repeats(source, listOf(get(container, 'volumeMounts')), 'mountPath', 'mount');
      yield* repeats(source, listOf(get(container, 'ports')), 'name', 'port');
      for (const finding of repeats(
        source,
        listOf(get(container, 'env')),
        'name',
        'variable',
        'the first value is lost',
      )) {
        yield { ...finding, severity: 'warning' };
      }
    }
  },
});

/** A finding for each item that has the same `field` as an earlier one. */
function* repeats(
  source: Source,
  items: readonly Value[],
  field: string,
  noun: string,
  consequence = REJECTED,
): Generator<Finding> {
  const firsts = new Map<string, Value>();
  for (const item of items) {
    const value = get(item, field);
    if (value?.type !== 'string' || value.value === '') continue;
    const first = firsts.get(value.value);
    if (!first) {
      firsts.set(value.value, value);
      continue;
    }
    yield {
      at: anchor(value),
      message: `Another ${noun} has the ${field} ${quote(value.value)}, so ${consequence}. Change or remove one.`,
      related: first.node ? [{ source, at: first.node, message: 'The other one' }] : [],
    };
  }
}

export const nameRules: readonly Rule<PodSpec>[] = [invalidName, duplicateName];
