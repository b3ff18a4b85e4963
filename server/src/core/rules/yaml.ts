import {
  columnOf,
  indentAt,
  lineStart,
  slice,
  span,
  textOf,
  type DuplicateKey,
  type Span,
  type SyntaxProblem,
} from '../../syntax';
import { fix } from '../edits';
import { UNKNOWN_EFFECT, type Effect } from '../effect';
import { removeLines } from '../removal';
import { defineRule, type Finding, type Fix, type Rule } from '../rule';
import type { Source } from '../source';
import { quote } from '../words';

/** What every model that is read from YAML has. */
export interface YamlModel {
  readonly source: Source;
  readonly problems: readonly SyntaxProblem[];
  readonly duplicates: readonly DuplicateKey[];
  /** A sentence on what the real tool does with text that it cannot parse. */
  readonly refusal: string;
  /** What that does to the mesh. */
  readonly refusalEffect?: Effect | undefined;
  /** The real reader refuses a repeated key, where most let the last one win. */
  readonly refusesDuplicates?: boolean;
}

function problemsOf(model: YamlModel, code: SyntaxProblem['code'], fixes?: (at: Span) => Fix[]): Finding[] {
  return model.problems
    .filter((problem) => problem.code === code)
    .map(({ at, message }) => ({
      at,
      effect: model.refusalEffect,
      message: `${message} ${model.refusal}`,
      fixes: fixes?.(at) ?? [],
    }));
}

const invalidYaml = defineRule<YamlModel>({
  id: 'syntax/invalid-yaml',
  severity: 'error',
  reason:
    'The program that reads the file cannot parse it. Receptor exits, Ansible skips the inventory with a warning, and AWX ignores the pod spec without a word. Each is judged by its own YAML library.',
  bad: `
#- receptor.conf
- tcp-peer:
    address: "hop1.example.com:27199
`,
  good: `
#- receptor.conf
- tcp-peer:
    address: "hop1.example.com:27199"
`,
  check: (model) => problemsOf(model, 'invalid'),
});

const tab = defineRule<YamlModel>({
  id: 'syntax/tab',
  severity: 'error',
  reason:
    'No YAML reader takes a tab as indentation. AWX also refuses one after a value, after a colon or on a blank line, and then ignores the whole pod spec.',
  bad: '#- receptor.conf\n- tcp-listener:\n\tport: 27199\n',
  good: '#- receptor.conf\n- tcp-listener:\n    port: 27199\n',
  check: (model) => problemsOf(model, 'tab', (at) => tabFix(model.source.text, at)),
});

function tabFix(text: string, at: Span): Fix[] {
  const nextCharacter = /^[ \t]*(.?)/.exec(text.slice(at.end, at.end + 200))?.[1];
  if (!nextCharacter) return fix('Remove the tab', true, { at, text: '' });
  const start = lineStart(text, at.start);
  const indentsContent = text.slice(start, at.start).trim() === '' && nextCharacter !== '#';
  if (!indentsContent) return fix('Replace the tab with a space', true, { at, text: ' ' });

  // How deep the tab was meant to indent is a guess from the line above.
  const above = text.slice(0, start).trimEnd();
  const keyColumn = /^[ -]*/.exec(above.slice(lineStart(above, above.length)))?.[0].length ?? 0;
  const column = above.endsWith(':') ? keyColumn + 2 : keyColumn;
  const indent = span(start, start + indentAt(text, start).length);
  return fix('Indent with spaces', false, { at: indent, text: ' '.repeat(column) });
}

const unquotedTemplate = defineRule<YamlModel>({
  id: 'syntax/unquoted-template',
  severity: 'error',
  reason:
    'Ansible parses YAML before it renders Jinja, so a value that starts with `{{` opens a mapping, and the file fails.',
  bad: `
#- group_vars/all.yml
admin: debian
ansible_user: {{ admin }}
`,
  good: `
#- group_vars/all.yml
admin: debian
ansible_user: "{{ admin }}"
`,
  check: (model) =>
    problemsOf(model, 'unquoted-template', (at) =>
      fix('Put the value in quotes', true, { at, text: JSON.stringify(slice(model.source.text, at)) }),
    ),
});

const duplicateKey = defineRule<YamlModel>({
  id: 'syntax/duplicate-key',
  severity: 'warning',
  reason:
    'Of two equal keys in one mapping the last wins, and nothing is merged: all that the first one holds is lost.',
  bad: `
#- receptor.conf
- tcp-peer:
    address: hop1.example.com:27199
    address: hop2.example.com:27199
`,
  good: `
#- receptor.conf
- tcp-peer:
    address: hop1.example.com:27199
- tcp-peer:
    address: hop2.example.com:27199
`,
  check: (model) => model.duplicates.flatMap((duplicate) => duplicateKeyFinding(model, duplicate) ?? []),
});

function duplicateKeyFinding(model: YamlModel, { name, lost, kept }: DuplicateKey): Finding | undefined {
  const { source } = model;
  const { text } = source;
  const firstKey = lost.key.node;
  const firstValue = lost.value.node;
  const lastKey = kept.key.node;
  if (!firstKey || !firstValue || !lastKey) return undefined;

  const firstPair = span(firstKey.start, Math.max(firstValue.end, firstKey.end));
  const lastPair = span(lastKey.start, kept.value.node?.end ?? lastKey.end);
  const isExactRepeat = slice(text, firstPair) === slice(text, lastPair);
  const isBlock = columnOf(text, firstKey.start) === columnOf(text, lastKey.start) && firstValue.end > firstKey.end;
  const removal = isBlock ? removeLines(text, firstPair, [firstKey, firstValue]) : undefined;
  const finding = (consequence: string): Finding => ({
    at: lastKey,
    message: `${quote(name)} is set twice in this mapping. ${consequence} Keep one, or merge them.`,
    related: [{ source, at: firstKey, message: 'First set here' }],
    fixes: fix('Remove the first one', isExactRepeat, removal),
  });

  if (model.refusesDuplicates) return { ...finding(model.refusal), severity: 'error', effect: model.refusalEffect };
  if (isExactRepeat) return { ...finding('The second says nothing new.'), severity: 'hint' };
  const isSpeltAlike = textOf(firstKey) === textOf(lastKey);
  return finding(isSpeltAlike ? 'The first value is lost.' : 'Either value may win.');
}

export const tooComplex: Rule<YamlModel> = defineRule<YamlModel>({
  id: 'limit/yaml',
  severity: 'warning',
  reason:
    'The document nests deeper, has more values, or its aliases expand further, than Meshwright reads. It is not checked.',
  bad: `#- group_vars/all.yml\nlevels: ${'['.repeat(102)}${']'.repeat(102)}\n`,
  good: '#- group_vars/all.yml\nlevels: [[[]]]\n',
  check: (model) =>
    problemsOf({ ...model, refusal: 'The document is not checked.', refusalEffect: UNKNOWN_EFFECT }, 'limit'),
});

export const yamlRules: readonly Rule<YamlModel>[] = [invalidYaml, tab, unquotedTemplate, duplicateKey, tooComplex];
