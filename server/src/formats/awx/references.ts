import { distance } from '../../core';
import { entriesOf, get, listOf, stringOf, stringValue, visitValues, type StringValue, type Value } from '../../syntax';
import type { Item } from './model';

export interface Reference {
  readonly subject: 'instance' | 'instance_group';
  readonly name: StringValue;
}

/** An ordered list of groups, wherever a template, schedule or workflow node has one. */
export function groupListsOf({ subject, options }: Item): StringValue[][] {
  const lists: Value[][] = [];
  if (subject !== 'user') return [];
  visitValues(options, (holder) => {
    for (const { name, value } of entriesOf(holder)) {
      if (name !== 'instance_groups') continue;
      lists.push(
        value.type === 'string'
          ? value.value.split(',').map((part) => stringValue(part, value.node))
          : listOf(value).map((item) => get(item, 'name') ?? item),
      );
    }
  });
  return lists.map((list) => list.filter((item) => item.type === 'string'));
}

/** The names that an item needs to exist. A number is an id, and a peer with a port has a finding of its own. */
export function referencesOf(item: Item): Reference[] {
  const hosts =
    item.subject === 'user'
      ? []
      : ['peers', 'instances', 'policy_instance_list'].flatMap((option) => listOf(get(item.options, option)));
  const all = [
    ...hosts
      .filter((name) => !/[:/]/.test(stringOf(name) ?? ''))
      .map((name) => ({ subject: 'instance', name }) as const),
    ...groupListsOf(item)
      .flat()
      .map((name) => ({ subject: 'instance_group', name }) as const),
  ];
  return all.flatMap(({ subject, name }) =>
    name.type === 'string' && !/^\d*$/.test(name.value) ? [{ subject, name }] : [],
  );
}

/**
 * Names come from the UI and other repositories too, so only the nearest of misses counts: another case or separator,
 * a short host name for a full one, or one slip in a long word. `exec3` and `zone-b` are simply other names.
 */
export function isSlipFor(written: string, declared: string, subject: Reference['subject']): boolean {
  const wordsOf = (name: string): string[] =>
    name
      .trim()
      .toLowerCase()
      .split(/[-_ ]|(?=\.)/);
  const [a, b] = [wordsOf(written), wordsOf(declared)];
  if (a.join('') === b.join('')) return true;
  const isShortFor = (short: string, full: string): boolean =>
    !short.includes('.') && full.toLowerCase().startsWith(`${short.toLowerCase()}.`);
  if (subject === 'instance' && (isShortFor(written, declared) || isShortFor(declared, written))) return true;
  const differing = a.flatMap((word, index) => (word === b[index] ? [] : [[word, b[index] ?? ''] as const]));
  const [[first, second] = ['', '']] = differing;
  const letters = (word: string): string => word.replace(/[^a-z]/g, '');
  const isLong = Math.max(letters(first).length, letters(second).length) >= 5;
  return (
    a.length === b.length &&
    differing.length === 1 &&
    isLong &&
    first.replace(/\D/g, '') === second.replace(/\D/g, '') &&
    distance(first, second, 1) === 1
  );
}
