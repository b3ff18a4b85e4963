import {
  changeTo,
  defineRule,
  definitionsOf,
  fix,
  gather,
  insert,
  isSecretName,
  quote,
  quoteFix,
  type Finding,
  type Rule,
} from '../../../core';
import { entriesOf, lineStart, listOf, slice, span, stringOf, textOf, type Value } from '../../../syntax';
import { assignmentsNamed, type Assignment, type HoldsVariables } from '../model';
import { varsPathOf } from '../vars-paths';
import { setTo, withTemplatesUnknown, valuePlace } from '../values';

const vars = (line: string): string => `[hops]\nhop1\n\n[hops:vars]\n${line}\n`;

const commentInValue = defineRule<HoldsVariables>({
  id: 'inventory/comment-in-value',
  severity: 'warning',
  reason:
    'Under `:vars` everything after the `=` is the value, so a comment on that line becomes part of an unquoted text.',
  bad: vars('site=dmz # behind the firewall'),
  good: vars('# behind the firewall\nsite=dmz'),
  *check({ source: { text }, assignments }) {
    for (const { name, line, value } of assignments) {
      const { node } = value;
      if (line !== 'vars' || !node || stringOf(value) !== slice(text, node) || !/\s[#;]/.test(slice(text, node)))
        continue;
      const bare = slice(text, node).replace(/\{[{%].*?[}%]\}|"[^"]*"|'[^']*'/g, (part) => 'x'.repeat(part.length));
      const found = /(?<!\s)\s+[#;]/.exec(bare);
      if (!found) continue;
      const at = span(node.start + found.index + found[0].length - 1, node.end);
      yield {
        at,
        message: `Under ":vars" a "${text.charAt(at.start)}" starts no comment, so this becomes part of the value of ${quote(name)}. Move it to a line of its own, or put the value in quotes.`,
        fixes: fix('Move the comment above', false, insert(lineStart(text, node.start), `${slice(text, at)}\n`), {
          at: span(node.start + found.index, node.end),
          text: '',
        }),
      };
    }
  },
});

export const falseString: Rule<HoldsVariables> = defineRule({
  id: 'inventory/false-is-text',
  severity: 'warning',
  reason:
    'In INI only `False` is a boolean. `false`, `no` and `off` are text, which counts as true. It is a warning where a `when` or an `if` tests the variable without the `bool` filter, and otherwise a hint.',
  bad: `${vars('reboot=false')}#- site.yml\n- hosts: all\n  tasks:\n    - reboot:\n      when: reboot\n`,
  good: vars('reboot=False'),
  *check({ assignments }, project) {
    for (const assignment of assignments) {
      const { name, line, value } = assignment;
      const text = stringOf(value) ?? '';
      if (!line || !/^(?:false|no|off)$/i.test(text) || name.startsWith('ansible_') || isSecretName(name)) continue;
      const tests = definitionsOf(project, 'bareTests', name);
      yield {
        at: valuePlace(assignment).at,
        severity: tests.length > 0 ? undefined : 'hint',
        message: `In INI ${quote(text)} is text, so a test of ${quote(name)} without the "bool" filter ${tests.length > 0 ? 'takes' : 'would take'} it for true, or ${tests.length > 0 ? 'fails' : 'fail'}. Write False.`,
        related: tests.slice(0, 3).map(({ source, at }) => ({ source, at, message: 'It is tested here' })),
        fixes: setTo(assignment, 'False'),
      };
    }
  },
});

function* retyped(name: string, value: Value, line: Assignment['line']): Generator<Finding> {
  for (const item of line ? [] : listOf(value)) yield* retyped(name, item, line);
  for (const entry of line ? [] : entriesOf(value)) yield* retyped(entry.name, entry.value, line);
  const text = textOf(value.node) ?? '';
  if (value.type !== 'number' || !value.node || isSecretName(name)) return;
  const isVersion = /^\d+\.\d+0$/.test(text) && /version|release|(?<![a-z])tags?(?![a-z])/i.test(name);
  const isBase60 = /^\d+(?::\d+){5}$/.test(text) || (/^\d+:\d+$/.test(text) && /(?<![a-z])ports?(?![a-z])/i.test(name));
  const isMode = !line && /^0[0-7]{3,4}$/.test(text);
  if (!isVersion && !isBase60 && !isMode) return;
  const read = value.float && Number.isInteger(value.value) ? value.value.toFixed(1) : String(value.value);
  yield {
    at: value.node,
    severity: isMode ? 'hint' : undefined,
    message: `${text} is read as the number ${read}. Put it in quotes${line === 'host' ? ', twice on a host line' : ''}.`,
    fixes:
      line === 'host'
        ? fix('Put the value in quotes', false, { at: value.node, text: `'"${text}"'` })
        : quoteFix(value.node, false),
  };
}

const retypedNumber = defineRule<HoldsVariables>({
  id: 'inventory/read-as-number',
  severity: 'warning',
  reason:
    'The version `1.30` becomes 1.3, and YAML reads an all-digit MAC address or a port pair such as `22:22` in base 60. A mode such as `0644` becomes 420, which most modules take, so that is a hint.',
  bad: vars('kube_version=1.30'),
  good: vars('kube_version="1.30"'),
  check: ({ assignments }) =>
    gather(assignments, ({ name, value, line }) => (value.type === 'string' ? [] : retyped(name, value, line))),
});

/** One lower-case word, as each reserved name is, or no identifier. */
const MAY_BE_BAD = /^[a-z]*$|^\d|\W/;

const badName = defineRule<HoldsVariables>({
  id: 'inventory/variable-name',
  severity: 'warning',
  reason:
    'A name must be an ASCII identifier: Ansible deprecates others in inventory files. In a vars file, where such a key often just holds an anchor, it is a hint. Tasks never see a variable named `environment`. Other reserved names work, and get a hint.',
  bad: vars('site-name=dmz'),
  good: vars('site_name=dmz'),
  *check(file) {
    const { source, problems } = file;
    // Where the structure is in doubt, a name may be a stray line of some value.
    if (problems.some(({ code }) => code !== 'unquoted-template')) return;
    for (const { name, at, value } of assignmentsNamed(file, MAY_BE_BAD)) {
      if (value.type === 'unknown' && value.why === 'invalid') continue;
      if (name === 'environment') {
        yield {
          at,
          message:
            '"environment" is a keyword of Ansible, so tasks see an empty list in place of this value. Rename it.',
        };
      } else if (/^(?:name|port|tags|hosts|roles|tasks|serial|become|action|when)$/.test(name)) {
        yield {
          at,
          severity: 'hint',
          message: `${quote(name)} is a reserved name. It works, but Ansible may warn about it.`,
        };
      } else if (!/^[A-Za-z_]\w*$/.test(name)) {
        const meant = name.replace(/[-. ]/g, '_');
        const isTolerated = varsPathOf(source.path) !== undefined && !/^ansible-|[\s=]/.test(name);
        yield {
          at,
          severity: isTolerated ? 'hint' : undefined,
          message: `${quote(name)} is no valid variable name, so templates cannot use it${isTolerated ? '' : ', and Ansible is to refuse it'}. Use only ASCII letters, digits and "_".`,
          fixes: /^[A-Za-z_]\w*$/.test(meant) ? changeTo(at, meant) : [],
        };
      }
    }
  },
});

const clearPassword = defineRule<HoldsVariables>({
  id: 'inventory/clear-text-password',
  severity: 'hint',
  reason: 'Anyone who can read the file can read the password.',
  bad: vars('ansible_password=hunter2'),
  good: vars(`ansible_password="{{ lookup('env', 'SSH_PASSWORD') }}"`),
  check: ({ assignments }) =>
    assignments
      .filter(({ name, value }) => /(?:^|_)pass(?:word|wd)?$/.test(name) && stringOf(withTemplatesUnknown(value)))
      .map(({ name, at }) => ({
        at,
        message: `${quote(name)} is in clear text. Consider "ansible-vault encrypt_string".`,
      })),
});

export const valueRules: readonly Rule<HoldsVariables>[] = [
  commentInValue,
  falseString,
  retypedNumber,
  badName,
  clearPassword,
];
