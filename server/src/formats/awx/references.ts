import { distance } from '../../core';
import { get, listOf, stringValue, visitValues, type StringValue, type Value } from '../../syntax';
import type { AwxEntry } from './model';
import { MEMBER_OPTIONS } from './vocabulary';

export interface Reference {
  readonly subject: 'instance' | 'instance_group';
  readonly name: StringValue;
}

/** An ordered list of groups, wherever a template, schedule or workflow node has one. */
export function groupListsOf({ subject, options }: AwxEntry): StringValue[][] {
  if (subject !== 'group_consumer') return [];
  const lists: StringValue[][] = [];
  visitValues(options, (holder) => {
    const groups = get(holder, 'instance_groups');
    if (groups) lists.push(groupNamesIn(groups));
  });
  return lists;
}

/** The groups are a list of names, a list of mappings with a name, or one string with commas. */
function groupNamesIn(groups: Value): StringValue[] {
  if (groups.type === 'string') return groups.value.split(',').map((part) => stringValue(part, groups.node));
  return listOf(groups)
    .map((item) => get(item, 'name') ?? item)
    .filter((name) => name.type === 'string');
}

/** A peer with a port or a scheme is left out, since it has a finding of its own. */
function hostNamesOf({ subject, options }: AwxEntry): StringValue[] {
  if (subject === 'group_consumer') return [];
  return ['peers', ...MEMBER_OPTIONS]
    .flatMap((option) => listOf(get(options, option)))
    .filter((name) => name.type === 'string')
    .filter(({ value }) => !/[:/]/.test(value));
}

/** The names that must exist for an entry to apply. A number is an id in AWX, and no name. */
export function referencesOf(entry: AwxEntry): Reference[] {
  const hosts = hostNamesOf(entry).map((name): Reference => ({ subject: 'instance', name }));
  const groups = groupListsOf(entry)
    .flat()
    .map((name): Reference => ({ subject: 'instance_group', name }));
  return [...hosts, ...groups].filter(({ name }) => !/^\d*$/.test(name.value));
}

/**
 * Names come from the UI and other repositories too, so only the nearest of misses counts: another case or separator,
 * a short host name for a full one, or one wrong letter in a long word. `exec3` and `zone-b` are simply other names.
 */
export function isMisspellingOf(written: string, declared: string, subject: Reference['subject']): boolean {
  const writtenWords = wordsOf(written);
  const declaredWords = wordsOf(declared);
  if (writtenWords.join('') === declaredWords.join('')) return true;
  if (subject === 'instance' && (isShortFor(written, declared) || isShortFor(declared, written))) return true;
  if (writtenWords.length !== declaredWords.length) return false;

  const pairs = writtenWords.map((word, index) => [word, declaredWords[index] ?? ''] as const);
  const [differing, another] = pairs.filter(([a, b]) => a !== b);
  return differing !== undefined && another === undefined && differByOneLetter(...differing);
}

const wordsOf = (name: string): string[] =>
  name
    .trim()
    .toLowerCase()
    .split(/[-_ ]|(?=\.)/);

const isShortFor = (short: string, full: string): boolean =>
  !short.includes('.') && full.toLowerCase().startsWith(`${short.toLowerCase()}.`);

const MIN_LETTERS = 5;

function differByOneLetter(a: string, b: string): boolean {
  const isLong = [a, b].some((word) => word.replace(/[^a-z]/g, '').length >= MIN_LETTERS);
  const haveSameDigits = a.replace(/\D/g, '') === b.replace(/\D/g, '');
  return isLong && haveSameDigits && distance(a, b, 1) === 1;
}
