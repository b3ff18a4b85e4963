import {
  changeTo,
  defineQuery,
  defineRule,
  definitionsOf,
  fix,
  insert,
  isSecretName,
  quote,
  type Finding,
  type Project,
  type Query,
  type Rule,
} from '../../../core';
import { lineStart, slice, span, stringOf, type Span } from '../../../syntax';
import { isUsed } from '../binder/values';
import { installersOfFile } from '../installers';
import { assignmentsNamed, type Assignment, type HoldsVariables } from '../model';
import { varsPathOf } from '../vars-paths';
import { holdsComment, setTo, valuePlace } from '../values';

const vars = (line: string): string => `[hops]\nhop1\n\n[hops:vars]\n${line}\n`;

/** Where the spaces before a comment start and where the comment does, in a value with no quotes around it. */
function commentIn(text: string, node: Span): { spaces: number; sign: number } | undefined {
  if (!holdsComment(slice(text, node))) return undefined;
  // A sign inside a Jinja tag or inside quotes is meant as a part of the value.
  const masked = slice(text, node).replace(/\{[{%].*?[}%]\}|"[^"]*"|'[^']*'/g, (part) => 'x'.repeat(part.length));
  const found = /(?<!\s)\s+[#;]/.exec(masked);
  if (!found) return undefined;
  const spaces = node.start + found.index;
  return { spaces, sign: spaces + found[0].length - 1 };
}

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
      if (line !== 'vars' || !node) continue;
      const isTakenAsWritten = stringOf(value) === slice(text, node);
      const comment = isTakenAsWritten ? commentIn(text, node) : undefined;
      if (!comment) continue;

      const at = span(comment.sign, node.end);
      const addAbove = insert(lineStart(text, node.start), `${slice(text, at)}\n`);
      const remove = { at: span(comment.spaces, node.end), text: '' };
      yield {
        at,
        message: `Under ":vars" a "${text.charAt(at.start)}" starts no comment, so this becomes part of the value of ${quote(name)}. Move it to a line of its own, or put the value in quotes.`,
        fixes: fix('Move the comment above', false, addAbove, remove),
      };
    }
  },
});

const isUsedHere: Query<boolean> = defineQuery({ compute: isUsed });

/** An installer takes `false` as its own samples write it, and so does a project that uses a variable with no bare test. */
const mayBeTestedElsewhere = ({ name, source }: Assignment, project: Project): boolean =>
  installersOfFile(project, source.path).length === 0 && !project.ask(isUsedHere, name);

export const falseString: Rule<HoldsVariables> = defineRule({
  id: 'inventory/false-is-text',
  severity: 'warning',
  reason:
    "In INI only `False` is a boolean. `false`, `no` and `off` are text, which counts as true. It is a warning where a `when` or an `if` tests the variable without the `bool` filter. Where nothing in the project uses the variable, and the inventory is not an installer's, it is a hint.",
  bad: `${vars('reboot=false')}#- site.yml\n- hosts: all\n  tasks:\n    - reboot:\n      when: reboot\n`,
  good: vars('reboot=False'),
  *check({ assignments }, project) {
    for (const assignment of assignments) {
      const { name, line, value } = assignment;
      const text = stringOf(value) ?? '';
      if (!line || !/^(?:false|no|off)$/i.test(text) || name.startsWith('ansible_') || isSecretName(name)) continue;
      const tests = definitionsOf(project, 'bareTests', name);
      const isTested = tests.length > 0;
      if (!isTested && !mayBeTestedElsewhere(assignment, project)) continue;
      const effect = isTested ? 'takes it for true, or fails' : 'would take it for true, or fail';
      yield {
        at: valuePlace(assignment).at,
        severity: isTested ? undefined : 'hint',
        cause: 'untested',
        message: `In INI ${quote(text)} is text, so a test of ${quote(name)} without the "bool" filter ${effect}. Write False.`,
        related: tests.slice(0, 3).map(({ source, at }) => ({ source, at, message: 'It is tested here' })),
        fixes: setTo(assignment, 'False'),
      };
    }
  },
});

/** Only these names need a look: one lower-case word, as each reserved name is, and whatever is no identifier. */
const MAY_BE_BAD = /^[a-z]*$|^\d|\W/;
const RESERVED = /^(?:name|port|tags|hosts|roles|tasks|serial|become|action|when)$/;
const IDENTIFIER = /^[A-Za-z_]\w*$/;

function nameFinding({ name, at, source }: Assignment): Finding | undefined {
  if (name === 'environment') {
    const message =
      '"environment" is a keyword of Ansible, so tasks see an empty list in place of this value. Rename it.';
    return { at, message };
  }
  if (RESERVED.test(name)) {
    const message = `${quote(name)} is a reserved name. It works, but Ansible may warn about it.`;
    return { at, severity: 'hint', message, cause: 'reserved' };
  }
  if (IDENTIFIER.test(name)) return undefined;

  const meant = name.replace(/[-. ]/g, '_');
  const fixes = IDENTIFIER.test(meant) ? changeTo(at, meant) : [];
  const problem = `${quote(name)} is no valid variable name, so templates cannot use it`;
  const advice = 'Use only ASCII letters, digits and "_".';
  const mayHoldAnchor = varsPathOf(source.path) !== undefined && !/^ansible-|[\s=]/.test(name);
  if (mayHoldAnchor) return { at, severity: 'hint', message: `${problem}. ${advice}`, fixes, cause: 'invalid' };
  return { at, message: `${problem}, and Ansible is to refuse it. ${advice}`, fixes };
}

export const badName: Rule<HoldsVariables> = defineRule({
  id: 'inventory/variable-name',
  severity: 'warning',
  reason:
    'A name must be an ASCII identifier: Ansible deprecates others in inventory files. In a vars file, where such a key often just holds an anchor, it is a hint. Tasks never see a variable named `environment`. Other reserved names work, and get a hint.',
  bad: vars('site-name=dmz'),
  good: vars('site_name=dmz'),
  *check(file) {
    // Where the structure is in doubt, a name may be a stray line of some value.
    if (file.problems.some(({ code }) => code !== 'unquoted-template')) return;
    for (const assignment of assignmentsNamed(file, MAY_BE_BAD)) {
      const { value } = assignment;
      if (value.type === 'unknown' && value.why === 'invalid') continue;
      const finding = nameFinding(assignment);
      if (finding) yield finding;
    }
  },
});

export const valueRules: readonly Rule<HoldsVariables>[] = [commentInValue, falseString, badName];
