import { anchor, cached, changeTo, defineRule, quote, type NodeFacts, type Rule } from '../../../core';
import { get, textOf } from '../../../syntax';
import { estateOf, nameOptions } from '../estate';
import { declares } from '../instances';
import type { Item } from '../model';
import { isSlipFor, referencesOf } from '../references';
import { dialled, groups, task, templates } from './examples';

const BUILT_IN = ['default', 'controlplane'];

/** Of the nodes that register themselves. */
const registeredNames = cached((nodes: readonly NodeFacts[]) =>
  nodes.flatMap(({ kind, id, addresses }) => (kind.registersItself ? [id.value ?? '', ...addresses] : [])),
);

const misspeltName = defineRule<Item>({
  id: 'awx/misspelt-name',
  severity: 'warning',
  reason:
    'AWX matches the names of groups and instances exactly. One that the files do not declare may be made elsewhere, and is left alone, unless it differs from a declared one only in case, in a separator, as a short host name, or by one slip in a long word.',
  bad: groups('name: dmz-nodes\ninstances: [exec1]') + templates('name: Patch\ninstance_groups: [dmz_nodes]'),
  good:
    groups('name: dmz-nodes\ninstances: [exec1]') +
    templates('name: Patch\ninstance_groups: [dmz-nodes, made-in-the-ui]'),
  *check(item, project) {
    for (const { subject, name } of referencesOf(item)) {
      const estate = project.ask(estateOf);
      const entriesFor = (each: string): Item[] =>
        estate.named(subject, each).filter((other) => project.ask(estateOf).sharesNames(item, other));
      const given = subject === 'instance_group' ? BUILT_IN : registeredNames(project.all('nodes'));
      if (given.includes(name.value) || entriesFor(name.value).length > 0) continue;
      // An instance cannot be its own peer.
      const isOther = (each: string): boolean => subject !== 'instance' || !entriesFor(each).includes(item);
      const isKnown = (each: string): boolean => given.includes(each) || entriesFor(each).length > 0;
      const meant = [...estate.names(subject), ...given].find(
        (each) => isSlipFor(name.value, each, subject) && isKnown(each) && isOther(each),
      );
      if (meant === undefined) continue;
      const [entry] = entriesFor(meant);
      yield {
        at: anchor(name),
        message: `No ${subject.replace('_', ' ')} named ${quote(name.value)} is declared, and AWX matches names exactly. Did you mean ${quote(meant)}?`,
        related: entry
          ? [
              {
                source: entry.source,
                at: anchor(get(entry.options, nameOptions(subject)[0] ?? '') ?? entry.options),
                message: 'Declared here',
              },
            ]
          : [],
        fixes: textOf(name.node) === name.value ? changeTo(anchor(name), meant) : [],
      };
    }
  },
});

const USE = task('instance_group', 'name: lab\ninstances: [exec1]');
const DECLARATION = task('instance', dialled('exec1'));

const orderOf = cached((items: readonly Item[]) => new Map(items.map((item, index) => [item, index])));

const usedTooEarly = defineRule<Item>({
  id: 'awx/used-before-declared',
  severity: 'warning',
  reason:
    'Tasks, and the items of one list, run in order. On a new AWX, a name that is declared further down is not found yet.',
  bad: USE + DECLARATION,
  good: DECLARATION + USE,
  *check(item, project) {
    for (const { subject, name } of referencesOf(item)) {
      const estate = project.ask(estateOf);
      const entries = estate
        .named(subject, name.value)
        .filter(
          (other) =>
            project.ask(estateOf).sharesNames(item, other) && (subject === 'instance_group' || declares(other)),
        );
      const [first] = entries;
      const isLater = (other: Item): boolean =>
        other.list === item.list && (orderOf(estate.items).get(other) ?? -1) > (orderOf(estate.items).get(item) ?? -1);
      // AWX saves a policy's names unchecked.
      const isPolicy = [get(item.options, 'policy_instance_list')].some(
        (list) => list?.type === 'list' && list.items.includes(name),
      );
      if (!first || isPolicy || BUILT_IN.includes(name.value) || !entries.every(isLater)) continue;
      // Two that dial each other have a finding of their own.
      const own = textOf(get(item.options, 'hostname')?.node);
      if (item.subject === 'instance' && referencesOf(first).some((back) => back.name.value === own)) continue;
      yield {
        at: anchor(name),
        message: `${quote(name.value)} is declared only further down, so on a new AWX it is not found yet. Move its entry above this one.`,
        related: [{ source: first.source, at: first.at, message: 'Declared here' }],
      };
    }
  },
});

export const referenceRules: readonly Rule<Item>[] = [misspeltName, usedTooEarly];
