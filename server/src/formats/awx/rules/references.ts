import { anchor, cached, changeTo, defineRule, quote, type NodeFacts, type Related, type Rule } from '../../../core';
import { get, listOf, textOf } from '../../../syntax';
import { configAsCode, nameOption } from '../as-code';
import { declares } from '../instances';
import type { AwxEntry } from '../model';
import { isMisspellingOf, referencesOf } from '../references';
import { BUILT_IN_GROUPS } from '../vocabulary';
import { dialled, groups, task, templates } from './examples';

/** The names of the nodes that register themselves with AWX, and so need no entry. */
const registeredNames = cached((nodes: readonly NodeFacts[]) =>
  nodes.flatMap(({ kind, id, addresses }) => (kind.registersItself ? [id.value ?? '', ...addresses] : [])),
);

function declaredAt({ source, subject, options }: AwxEntry): Related {
  return { source, at: anchor(get(options, nameOption(subject)) ?? options), message: 'Declared here' };
}

const misspeltName = defineRule<AwxEntry>({
  id: 'awx/misspelt-name',
  severity: 'warning',
  reason:
    'AWX matches the names of groups and instances exactly. One that the files do not declare may be made elsewhere, and is left alone, unless it differs from a declared one only in case, in a separator, as a short host name, or by one slip in a long word.',
  bad: groups('name: dmz-nodes\ninstances: [exec1]') + templates('name: Patch\ninstance_groups: [dmz_nodes]'),
  good:
    groups('name: dmz-nodes\ninstances: [exec1]') +
    templates('name: Patch\ninstance_groups: [dmz-nodes, made-in-the-ui]'),
  *check(entry, project) {
    for (const { subject, name } of referencesOf(entry)) {
      const config = project.ask(configAsCode);
      const entriesFor = (each: string): AwxEntry[] =>
        config.named(subject, each).filter((other) => config.sharesNames(entry, other));
      const given = subject === 'instance_group' ? BUILT_IN_GROUPS : registeredNames(project.all('nodes'));
      if (given.includes(name.value) || entriesFor(name.value).length > 0) continue;
      // An instance cannot be its own peer.
      const isOther = (each: string): boolean => subject !== 'instance' || !entriesFor(each).includes(entry);
      const isKnown = (each: string): boolean => given.includes(each) || entriesFor(each).length > 0;
      const meant = [...config.names(subject), ...given].find(
        (each) => isMisspellingOf(name.value, each, subject) && isKnown(each) && isOther(each),
      );
      if (meant === undefined) continue;
      const [declaration] = entriesFor(meant);
      yield {
        at: anchor(name),
        message: `No ${subject.replace('_', ' ')} named ${quote(name.value)} is declared, and AWX matches names exactly. Did you mean ${quote(meant)}?`,
        related: declaration ? [declaredAt(declaration)] : [],
        fixes: textOf(name.node) === name.value ? changeTo(anchor(name), meant) : [],
      };
    }
  },
});

const USE = task('instance_group', 'name: lab\ninstances: [exec1]');
const DECLARATION = task('instance', dialled('exec1'));

const orderOf = cached((entries: readonly AwxEntry[]) => new Map(entries.map((entry, index) => [entry, index])));

const usedTooEarly = defineRule<AwxEntry>({
  id: 'awx/used-before-declared',
  severity: 'warning',
  reason:
    'Tasks, and the items of one list, run in order. On a new AWX, a name that is declared further down is not found yet.',
  bad: USE + DECLARATION,
  good: DECLARATION + USE,
  *check(entry, project) {
    for (const { subject, name } of referencesOf(entry)) {
      const config = project.ask(configAsCode);
      const entries = config
        .named(subject, name.value)
        .filter((other) => config.sharesNames(entry, other) && (subject === 'instance_group' || declares(other)));
      const [first] = entries;
      const positionOf = (each: AwxEntry): number => orderOf(config.entries).get(each) ?? -1;
      const isLater = (other: AwxEntry): boolean => other.list === entry.list && positionOf(other) > positionOf(entry);
      // AWX saves a policy's names unchecked.
      const isPolicy = listOf(get(entry.options, 'policy_instance_list')).includes(name);
      if (!first || isPolicy || BUILT_IN_GROUPS.includes(name.value) || !entries.every(isLater)) continue;
      // Two instances that dial each other have a finding of their own.
      const own = textOf(get(entry.options, 'hostname')?.node);
      if (entry.subject === 'instance' && referencesOf(first).some((back) => back.name.value === own)) continue;
      yield {
        at: anchor(name),
        message: `${quote(name.value)} is declared only further down, so on a new AWX it is not found yet. Move its entry above this one.`,
        related: [{ source: first.source, at: first.at, message: 'Declared here' }],
      };
    }
  },
});

export const referenceRules: readonly Rule<AwxEntry>[] = [misspeltName, usedTooEarly];
