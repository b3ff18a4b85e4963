import {
  defineRule,
  fix,
  gather,
  isSecretName,
  quote,
  quoteFix,
  type Finding,
  type Fix,
  type Rule,
} from '../../../core';
import { entriesOf, listOf, pythonJson, slice, span, textOf, type Span, type Value } from '../../../syntax';
import type { Assignment, HoldsVariables } from '../model';

const vars = (line: string): string => `[hops]\nhop1\n\n[hops:vars]\n${line}\n`;

const VERSION_NAME = /version|release|(?<![a-z])tags?(?![a-z])/i;
const QUANTITY_NAME =
  /(?<![a-z])(?:limit|ratio|rate|weight|factor|threshold|percent|price|cost|scale|timeout|interval|delay)(?![a-z])/i;

/** A variable of the user's own may hold a secret under any name, but not in three characters or as a version. */
const HARMLESS_TEXT = /^(?:.{1,3}|\d{1,5}\.\d{1,5})$/;

/** What a number in YAML was probably meant as, if it was not meant as that number. */
function meantKind(name: string, text: string): 'version' | 'base-60' | 'mode' | undefined {
  if (/^\d+\.\d+0$/.test(text) && VERSION_NAME.test(name)) return 'version';
  const isMacAddress = /^\d+(?::\d+){5}$/.test(text);
  const isPortPair = /^\d+:\d+$/.test(text) && /(?<![a-z])ports?(?![a-z])/i.test(name);
  if (isMacAddress || isPortPair) return 'base-60';
  return /^0[0-7]{3,4}$/.test(text) ? 'mode' : undefined;
}

function* misreadYaml(name: string, value: Value): Generator<Finding> {
  for (const item of listOf(value)) yield* misreadYaml(name, item);
  for (const entry of entriesOf(value)) yield* misreadYaml(entry.name, entry.value);
  const at = value.node;
  if (value.type !== 'number' || !at) return;
  const text = textOf(at) ?? '';
  if (text === pythonJson(value)) return;

  const fixes = quoteFix(at, false);
  if (isSecretName(name)) {
    if (isPassword(name)) yield { at, message: `${misreadSecret(name, 'a number')} Put it in quotes.`, fixes };
    return;
  }
  const kind = meantKind(name, text);
  if (!kind) return;
  const severity = kind === 'mode' ? 'hint' : undefined;
  yield {
    at,
    severity,
    cause: kind,
    message: `${text} is read as the number ${pythonJson(value)}. Put it in quotes.`,
    fixes,
  };
}

/** Many names only mention a secret, as `key_mode` does. */
const isPassword = (name: string): boolean => /(?:^|_)(?:pass|passwd|password|token|secret)$/i.test(name);

/** What the value becomes would give the secret away, so only its type is named. */
const misreadSecret = (name: string, type: string): string =>
  `The value of ${quote(name)} is read as ${type}, which is not spelt as it is written here.`;

/** What Python makes of an INI value, if that is not spelt as the text was. */
function respelling(text: string, value: Value): { type: string; spelling: string } | undefined {
  if (value.type === 'number') {
    const spelling = pythonJson(value);
    return spelling === text ? undefined : { type: 'a number', spelling: `the number ${spelling}` };
  }
  const startsAsNumber = /^[-+.\d]/.test(text);
  if (!startsAsNumber) return undefined;
  if (value.type === 'list') return { type: 'a list', spelling: 'a list' };
  const isComplex = value.type === 'string' && value.value !== text;
  return isComplex ? { type: 'a number', spelling: `the complex number ${value.value}` } : undefined;
}

/** Makes a Python string of an INI value. On a host line the outer quotes go when the line is split into words. */
function quoteIniFix({ line }: Assignment, at: Span, text: string): Fix[] {
  if (/['"\\]/.test(text)) return [];
  return fix('Put the value in quotes', false, { at, text: line === 'host' ? `'"${text}"'` : `"${text}"` });
}

/** A fraction such as `0.50` loses a zero that meant nothing. */
function isQuantity(name: string, text: string): boolean {
  if (!/^-?\d*\.\d+$/.test(text) || VERSION_NAME.test(name) || isSecretName(name)) return false;
  return /^-?0?\./.test(text) || QUANTITY_NAME.test(name);
}

function misreadIni(assignment: Assignment): Finding[] {
  const { name, value, line } = assignment;
  const { node } = value;
  const written = textOf(node) ?? '';
  // Python drops a comment after a literal, as its author means it to.
  const text = written.includes('#') ? written.replace(/\s+#.*/, '') : written;
  const changed = respelling(text, value);
  if (!node || !changed || isQuantity(name, text)) return [];

  const at = line === 'host' ? node : span(node.start, node.start + text.length);
  const mayBeSecret = isSecretName(name) || !HARMLESS_TEXT.test(text);
  const problem = mayBeSecret
    ? misreadSecret(name, changed.type)
    : `In ${quote(name)}, ${text} is read as ${changed.spelling}.`;
  const advice = line === 'host' ? 'Put it in quotes, twice on a host line.' : 'Put it in quotes.';
  return [{ at, message: `${problem} ${advice}`, fixes: quoteIniFix(assignment, at, text) }];
}

const retypedNumber = defineRule<HoldsVariables>({
  id: 'inventory/read-as-number',
  severity: 'warning',
  reason:
    'An INI value is a Python literal where it can be, so `000000` becomes 0, `1.30` becomes 1.3, and `1e5`, `0x1F`, `1_000` and `80,443` change too. A plain quantity such as `0.50` is left alone. In YAML the same befalls a version or a password, and an all-digit MAC address or a port pair such as `22:22` is read in base 60. A mode such as `0644` becomes 420, which most modules take, so that is a hint.',
  bad: vars('kube_version=1.30'),
  good: vars('kube_version="1.30"'),
  check: ({ assignments }) =>
    gather(assignments, (assignment) => {
      const { name, value, line } = assignment;
      if (line) return misreadIni(assignment);
      return value.type === 'string' ? [] : misreadYaml(name, value);
    }),
});

/** A tab or a line break may be meant in free text. In a path, a login or a password it never is. */
function holdsUnmeantControl(name: string, text: string): boolean {
  const controls = text.match(/\p{Cc}/gu) ?? [];
  if (controls.length === 0) return false;
  const isOneWord = /^[A-Za-z]:(?:\\|\p{Cc})/u.test(text) || /_user(?:name)?$/.test(name) || isPassword(name);
  return isOneWord || controls.some((control) => '\u0007\b\f\v'.includes(control));
}

const escapeInValue = defineRule<HoldsVariables>({
  id: 'inventory/read-as-escape',
  severity: 'warning',
  reason:
    'Under `:vars` a value in quotes is a Python string, so the `\\t` of `C:\\temp` becomes a tab and the `\\a` of `CORP\\admin` a bell.',
  bad: vars(String.raw`ansible_user='CORP\admin'`),
  good: vars(String.raw`ansible_user=CORP\admin`),
  *check({ source, assignments }) {
    if (!source.text.includes('\\')) return;
    for (const { name, line, value } of assignments) {
      if (line !== 'vars' || value.type !== 'string' || !value.node) continue;
      const at = value.node;
      const isPythonString = /^['"].*\\/.test(slice(source.text, at));
      if (!isPythonString || !holdsUnmeantControl(name, value.value)) continue;
      yield {
        at,
        message: `In quotes a backslash starts an escape, so the value of ${quote(name)} gets a control character. Double each backslash, or drop the quotes.`,
      };
    }
  },
});

export const retypingRules: readonly Rule<HoldsVariables>[] = [retypedNumber, escapeInValue];
