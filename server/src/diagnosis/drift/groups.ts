import { anchor, groupBy, quote, series, yamlOf, type Found } from '../../core';
import type { InstanceGroup, LiveSnapshot } from '../../protocol';
import { load, pyYaml, type Span, type Value } from '../../syntax';
import type { Counterparts, PodSpec } from '../files';
import { differs, DRIFT_RULES } from './rules';

const MAX_DIFFERENCES = 10;

export function* groupDrift(snapshot: LiveSnapshot, files: Counterparts): Generator<Found> {
  const known = new Set(snapshot.groups.map(({ name }) => name));
  const entries = groupBy(files.groups, ({ name }) => name);
  for (const [name, [first]] of snapshot.complete ? entries : [])
    if (first && !known.has(name))
      yield differs(DRIFT_RULES.notInAwx, first, `AWX has no instance group named ${quote(name)}.`);
  for (const group of snapshot.groups) {
    const [entry, other] = (entries.get(group.name) ?? []).filter(({ members }) => members);
    const changes = entry?.members && !other && !group.isContainerGroup ? memberChanges(entry.members, group) : '';
    if (entry && changes) yield differs(DRIFT_RULES.group, entry, `In AWX the group ${quote(group.name)} ${changes}.`);
    const spec = group.isContainerGroup ? files.podSpecOf(group.name) : undefined;
    if (spec) yield* podDrift(spec, group);
  }
}

function memberChanges(listed: readonly string[], { members }: InstanceGroup): string {
  // A number is an instance's id.
  if (listed.some((name) => /^\d+$/.test(name))) return '';
  const only = (a: readonly string[], b: ReadonlySet<string>): string =>
    series(
      a.filter((name) => !b.has(name)),
      'and',
    );
  const [more, fewer] = [only(members, new Set(listed)), only(listed, new Set(members))];
  return [more && `also has ${more}`, fewer && `lacks ${fewer}`].filter(Boolean).join(', and ');
}

function podDrift({ source, value }: PodSpec, { name, podSpec }: InstanceGroup): Found[] {
  const live = load(yamlOf({ path: '', text: podSpec, encoding: 'utf-8' }), pyYaml);
  const whole = (text: string): [Span, string][] => [[anchor(value), text]];
  const changes =
    podSpec.trim() === ''
      ? whole('is empty, so its jobs run in the default pod')
      : live.problems.length > 0 || live.value.type !== 'map'
        ? whole('is no valid YAML mapping, so its jobs run in the default pod')
        : [...changesBetween(value, live.value, '', anchor(value))];
  return changes
    .slice(0, MAX_DIFFERENCES)
    .map(([at, text]) =>
      differs(DRIFT_RULES.podSpec, { source, at }, `In AWX the pod spec of ${quote(name)} ${text}.`),
    );
}

/** The value of a variable, or an argument, may be a secret. */
const shown = (value: Value, path: string): string =>
  'value' in value && !/\.(?:value|(?:args|command)\[\d+\])$|\.annotations\./.test(path)
    ? quote(String(value.value))
    : 'another value';

function partsOf(value: Value, path: string): Map<string, { value: Value; key?: Value }> {
  if (value.type === 'list') return new Map(value.items.map((item, index) => [`${path}[${index}]`, { value: item }]));
  const entries = value.type === 'map' ? [...value.entries.values()] : [];
  return new Map(
    entries.flatMap((entry) =>
      entry.value.type === 'null' ? [] : [[path ? `${path}.${entry.name}` : entry.name, entry]],
    ),
  );
}

function* changesBetween(ours: Value, theirs: Value, path: string, at: Span): Generator<[Span, string]> {
  if (ours.type === 'unknown') return;
  if (ours.type !== theirs.type || ('value' in ours && 'value' in theirs && ours.value !== theirs.value)) {
    yield [at, `has ${shown(theirs, path)} for ${path}`];
    return;
  }
  const [own, other] = [partsOf(ours, path), partsOf(theirs, path)];
  const hasHiddenKey = [...own.values()].some(({ key }) => key?.type === 'unknown');
  for (const [name, { value, key }] of hasHiddenKey ? [] : own) {
    const counterpart = other.get(name)?.value;
    if (counterpart) yield* changesBetween(value, counterpart, name, anchor(value, key));
    else yield [key?.node ?? anchor(value), `lacks ${name}`];
  }
  for (const name of hasHiddenKey ? [] : other.keys()) if (!own.has(name)) yield [at, `also has ${name}`];
}
