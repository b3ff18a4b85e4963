import {
  changeTo,
  definitionsOf,
  defineRule,
  fix,
  insert,
  isSecretName,
  namesOf,
  nearMiss,
  quote,
  series,
  type Definition,
  type Finding,
  type Project,
  type Related,
  type Rule,
} from '../../../core';
import { entriesOf, slice, type NameUse } from '../../../syntax';
import { matchesWildcard } from '../binder/patterns';
import { templatesOf, type TemplatedValue } from '../binder/values';
import { hidesHosts, hidesVariables, varsFilesAround } from '../blind-spots';
import type { HoldsVariables } from '../model';

const MAGIC =
  `hostvars groups group_names inventory_hostname inventory_hostname_short inventory_dir inventory_file playbook_dir
  play_hosts role_name role_names role_path role_uuid omit item vars environment`.split(/\s+/);
const JINJA = 'lookup query q now undef range dict namespace cycler joiner lipsum loop'.split(' ');
/** Facts, and what AWX adds to each job. */
const GIVEN = /^(?:ansible|facter|ohai|discovered_interpreter|getent|awx|tower)_/;
const METHODS = /^(?:items|keys|values|get|update|copy|pop|setdefault|clear)$/;

const WITH_HOSTS = '#- hosts.ini\n[workers]\nexec1\n#- group_vars/all.yml\n';

function* unguardedUses(file: HoldsVariables): Generator<[TemplatedValue, NameUse]> {
  for (const template of templatesOf(file))
    for (const use of template.variables) if (!use.guarded) yield [template, use];
}

const relatedTo = (definitions: readonly Definition[], message: string): Related[] =>
  definitions.slice(0, 3).map(({ source, at }) => ({ source, at, message }));

/** Only where the name was found in the text can it be replaced there. */
const rename = (
  { source }: HoldsVariables,
  at: Finding['at'],
  from: string,
  to: string,
): NonNullable<Finding['fixes']> =>
  slice(source.text, at) === from ? changeTo({ start: at.start, end: at.end }, to) : [];

const undefinedVariable = defineRule<HoldsVariables>({
  id: 'inventory/undefined-variable',
  severity: 'warning',
  reason:
    'A value is rendered only when a task uses it, so a misspelt name fails late. No set of files proves a name undefined, since extra vars and surveys are out of sight. So this is a warning only for a name that nothing defines, that no `default` or `is defined` guards, and that is a near miss of a known one. Otherwise, or beside an encrypted file or a dynamic inventory, it is a hint.',
  bad: `${WITH_HOSTS}mesh_domain: example.com\nhop_address: "hop1.{{ mesh_domian }}"\n`,
  good: `${WITH_HOSTS}mesh_domain: example.com\nhop_address: "hop1.{{ mesh_domain }}"\n`,
  *check(file, project) {
    const guesses = new Map<string, string | undefined>();
    for (const [{ assignment, place }, use] of unguardedUses(file)) {
      const { name } = use;
      const known = namesOf(project, 'variables');
      if (known.has(name) || MAGIC.includes(name) || JINJA.includes(name) || GIVEN.test(name)) continue;
      const key = `${name} ${assignment.name}`;
      if (!guesses.has(key))
        guesses.set(
          key,
          nearMiss(
            name,
            [...known, ...MAGIC].filter((each) => each !== assignment.name),
          ),
        );
      const [at, meant] = [place(use), guesses.get(key)];
      if (meant === undefined) {
        yield {
          at,
          severity: 'hint',
          message: `No file here defines ${quote(name)}. It must come from elsewhere, such as extra vars or a survey.`,
        };
        continue;
      }
      const nearby = varsFilesAround(project, file.source.path);
      if (nearby.some(({ assignments }) => assignments.some((each) => each.name === name))) continue;
      const isHidden = hidesVariables(project) || nearby.some(({ encrypted }) => encrypted);
      yield {
        at,
        severity: isHidden ? 'hint' : undefined,
        message: `No ${isHidden ? 'readable ' : ''}file defines ${quote(name)}, so a task that needs ${quote(assignment.name)} ${isHidden ? 'may' : 'will'} fail. Did you mean ${quote(meant)}?`,
        related: relatedTo(definitionsOf(project, 'variables', meant), `${quote(meant)} is defined here`),
        fixes: rename(file, at, name, meant),
      };
    }
  },
});

const missingKey = defineRule<HoldsVariables>({
  id: 'inventory/missing-key',
  severity: 'warning',
  reason:
    'The template takes a key from a variable, and every definition of that variable is a mapping without that key. Beside an encrypted file it is a hint.',
  bad: `${WITH_HOSTS}ports: { hop: 27199 }\nlistener: "{{ ports.exec }}"\n`,
  good: `${WITH_HOSTS}ports: { hop: 27199, exec: 27199 }\nlistener: "{{ ports.exec }}"\n`,
  *check(file, project) {
    for (const [
      { place },
      {
        name,
        keys: [key],
      },
    ] of unguardedUses(file)) {
      if (!key || METHODS.test(key.text) || MAGIC.includes(name) || GIVEN.test(name)) continue;
      const definitions = definitionsOf(project, 'variables', name);
      const lacksKey = ({ value }: Definition): boolean =>
        value?.type === 'map' &&
        value.entries.size > 0 &&
        !value.entries.has(key.text) &&
        !entriesOf(value).some((entry) => entry.name.includes('{{'));
      if (definitions.length === 0 || !definitions.every(lacksKey)) continue;
      const present = [...new Set(definitions.flatMap(({ value }) => entriesOf(value).map((entry) => entry.name)))];
      const meant = nearMiss(key.text, present);
      yield {
        at: place(key),
        severity: hidesVariables(project) ? 'hint' : undefined,
        message: `${quote(name)} has no key ${quote(key.text)}, so a task that needs this value will fail. ${meant ? `Did you mean ${quote(meant)}?` : `It has ${series(present.map(quote), 'and')}.`}`,
        related: relatedTo(definitions, `${quote(name)} is defined here`),
        fixes: meant ? rename(file, place(key), key.text, meant) : [],
      };
    }
  },
});

/** Whether an inventory has this group or host, or a playbook may make it. */
export function isKnown(project: Project, kind: 'groups' | 'hosts', name: string): boolean {
  const names = namesOf(project, kind);
  const isImplicit = kind === 'groups' ? name === 'all' || name === 'ungrouped' : name === 'localhost';
  return isImplicit || names.has(name) || [...names].some((each) => each.includes('*') && matchesWildcard(each, name));
}

const unknownMember = defineRule<HoldsVariables>({
  id: 'inventory/unknown-group-or-host',
  severity: 'warning',
  reason:
    "`groups['x']` or `hostvars['x']` names nothing that an inventory or a playbook defines, and is a near miss of a name that one does. Beside a dynamic inventory it is a hint.",
  bad: `${WITH_HOSTS}first: "{{ groups['worker'][0] }}"\n`,
  good: `${WITH_HOSTS}first: "{{ groups['workers'][0] }}"\n`,
  *check(file, project) {
    for (const [
      { place },
      {
        name,
        keys: [key],
      },
    ] of unguardedUses(file)) {
      const kind = name === 'groups' ? 'groups' : name === 'hostvars' ? 'hosts' : undefined;
      const meant =
        kind && key && !isKnown(project, kind, key.text) ? nearMiss(key.text, namesOf(project, kind)) : undefined;
      if (!kind || !key || meant === undefined) continue;
      yield {
        at: place(key),
        severity: hidesHosts(project) ? 'hint' : undefined,
        message: `No ${kind.slice(0, -1)} is named ${quote(key.text)}, so a task that needs this value will fail. Did you mean ${quote(meant)}?`,
        related: relatedTo(definitionsOf(project, kind, meant), `${quote(meant)} is defined here`),
        fixes: rename(file, place(key), key.text, meant),
      };
    }
  },
});

const selfReference = defineRule<HoldsVariables>({
  id: 'inventory/self-reference',
  severity: 'warning',
  reason:
    'A variable cannot build on a weaker value of its own, even with `default`: rendering it ends in "Recursive loop detected".',
  bad: `${WITH_HOSTS}mesh_port: "{{ mesh_port | default(27199) }}"\n`,
  good: `${WITH_HOSTS}mesh_port: "{{ site_port | default(27199) }}"\n`,
  *check(file) {
    for (const { variables, assignment, isWholeValue, place } of templatesOf(file)) {
      const use = isWholeValue ? variables.find(({ name }) => name === assignment.name) : undefined;
      if (!use) continue;
      const message = `${quote(use.name)} is defined by itself, so a task that needs it fails with a recursive loop, unless something stronger overrides it. Use another name for the input.`;
      yield { at: place(use), message };
    }
  },
});

const brokenTemplate = defineRule<HoldsVariables>({
  id: 'inventory/broken-template',
  severity: 'error',
  reason:
    'Ansible renders every string with `{{`, `{%` or `{#` as Jinja, and fails on one that is none. Mark text for another tool, such as a Go template, as `!unsafe`.',
  bad: `${WITH_HOSTS}log_format: "{{ .Name }}"\n`,
  good: `${WITH_HOSTS}log_format: !unsafe "{{ .Name }}"\n`,
  *check(file) {
    for (const { template, assignment, isWholeValue, place } of templatesOf(file)) {
      const { problem } = template;
      if (!problem) continue;
      const { node } = assignment.value;
      const canTag =
        isWholeValue && !assignment.line && !file.source.path.endsWith('.json') && node?.kind === 'scalar' && !node.tag;
      yield {
        at: isSecretName(assignment.name) ? assignment.at : place(problem.at),
        message: `The value of ${quote(assignment.name)} is not a valid template: ${problem.message}. A task that needs it will fail. Mend it, or keep it from Jinja with ${assignment.line ? '{% raw %}' : '!unsafe'}.`,
        fixes: fix('Mark the value as !unsafe', false, canTag ? insert(node.start, '!unsafe ') : undefined),
      };
    }
  },
});

export const templateRules: readonly Rule<HoldsVariables>[] = [
  undefinedVariable,
  missingKey,
  unknownMember,
  selfReference,
  brokenTemplate,
];
