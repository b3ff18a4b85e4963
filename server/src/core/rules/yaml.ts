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
import { removeLines } from '../removal';
import { defineRule, type Finding, type Fix, type Rule } from '../rule';
import type { Source } from '../source';
import { quote } from '../words';
import { UNKNOWN_EFFECT, type Effect } from '../effect';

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
  const after = /^[ \t]*(.?)/.exec(text.slice(at.end, at.end + 200))?.[1];
  if (!after) return fix('Remove the tab', true, { at, text: '' });
  if (text.slice(lineStart(text, at.start), at.start).trim() !== '' || after === '#') {
    return fix('Replace the tab with a space', true, { at, text: ' ' });
  }
  // How deep the tab was meant to indent is a guess from the line above.
  const above = text.slice(0, lineStart(text, at.start)).trimEnd();
  const keyColumn = /^[ -]*/.exec(above.slice(lineStart(above, above.length)))?.[0].length ?? 0;
  const start = lineStart(text, at.start);
  const indent = span(start, start + indentAt(text, start).length);
  return fix('Indent with spaces', false, { at: indent, text: ' '.repeat(keyColumn + (above.endsWith(':') ? 2 : 0)) });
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
  *check({ source, duplicates, refusal, refusalEffect, refusesDuplicates }) {
    for (const { name, lost, kept } of duplicates) {
      const [first, last, end] = [lost.key.node, kept.key.node, lost.value.node];
      if (!first || !last || !end) continue;
      const body = span(first.start, Math.max(end.end, first.end));
      const repeats =
        slice(source.text, body) === slice(source.text, span(last.start, kept.value.node?.end ?? last.end));
      const spelling = textOf(first) === textOf(last) ? 'The first value is lost.' : 'Either value may win.';
      const effect = refusesDuplicates ? refusal : repeats ? 'The second says nothing new.' : spelling;
      const isBlock = columnOf(source.text, first.start) === columnOf(source.text, last.start) && end.end > first.end;
      yield {
        at: last,
        effect: refusesDuplicates ? refusalEffect : undefined,
        severity: refusesDuplicates ? 'error' : repeats ? 'hint' : undefined,
        message: `${quote(name)} is set twice in this mapping. ${effect} Keep one, or merge them.`,
        related: [{ source, at: first, message: 'First set here' }],
        fixes: fix('Remove the first one', repeats, isBlock ? removeLines(source.text, body, [first, end]) : undefined),
      };
    }
  },
});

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
