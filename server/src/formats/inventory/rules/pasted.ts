import {
  defineRule,
  fix,
  groupBy,
  lookalikeCharacters,
  quote,
  type Finding,
  type Lookalike,
  type Rule,
} from '../../../core';
import { lineStart, slice, type Span } from '../../../syntax';
import type { Assignment, InventoryFile } from '../model';
import { badAddress, badValue } from './connection';
import { bogusHost } from './hosts';
import { badName } from './values';

const isQuote = ({ text }: Lookalike): boolean => text === '"' || text === "'";
const isSpace = ({ text }: Lookalike): boolean => text === ' ' || text === '';

const lookalikesAt = (text: string, at: Span): Lookalike[] =>
  lookalikeCharacters(slice(text, at), at.start).sort((a, b) => a.at.start - b.at.start);

/** Those that stand where a value's delimiters would. Inside straight quotes or a sentence, anything may be meant. */
function strayInValue({ source, line }: Assignment, at: Span): Lookalike[] {
  const written = slice(source.text, at);
  const all = lookalikesAt(source.text, at);
  const [first] = all;
  const opensWithCurlyQuote = first?.at.start === at.start && isQuote(first);
  if (opensWithCurlyQuote) {
    const last = all.findLast(isQuote);
    const isQuotedInPart = line === 'vars' && last !== first && last?.at.end !== at.end;
    return isQuotedInPart ? [] : all.filter((each) => each === first || each === last);
  }
  const isInStraightQuotes = /^(['"]).*\1$/.test(written);
  if (isInStraightQuotes) return [];
  const closesWithCurlyQuote = (each: Lookalike): boolean =>
    /^['"]/.test(written) && isQuote(each) && each.at.end === at.end;
  if (all.some(closesWithCurlyQuote)) return all.filter(closesWithCurlyQuote);
  return written.includes(' ') ? [] : all.filter(isSpace);
}

function findingFor(at: Span, stray: readonly Lookalike[], whole: string): Finding[] {
  const [first] = stray;
  if (!first) return [];
  const edits = stray.map((each) => ({ at: each.at, text: each.text }));
  return [
    {
      at,
      message: `Ansible keeps ${first.name} as a part of ${whole}. Retype it.`,
      fixes: fix('Change to plain text', false, ...edits),
      replaces: [badAddress, badValue, bogusHost, badName],
    },
  ];
}

/** The words of a line share one fault, so the line gets one finding, which mends them all. */
function onePerLine(text: string, findings: readonly Finding[]): Finding[] {
  const lines = groupBy(findings, ({ at }) => lineStart(text, at.start));
  return [...lines.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const edits = [first, ...others].flatMap(({ fixes }) => fixes?.[0]?.edits ?? []);
    return [{ ...first, fixes: fix('Change to plain text', false, ...edits) }];
  });
}

export const pastedCharacter: Rule<InventoryFile> = defineRule({
  id: 'inventory/pasted-character',
  severity: 'warning',
  reason:
    'Text from a web page or a word processor can bring curly quotes and no-break spaces with it. In INI they neither quote a value nor end one, so they become a part of the value or the name.',
  bad: '[hops]\nhop1 ansible_user=\u201cdeploy\u201d\n',
  good: '[hops]\nhop1 ansible_user="deploy"\n',
  check({ source: { text }, syntax, steps, assignments }) {
    if (syntax !== 'ini' || lookalikeCharacters(text).length === 0) return [];
    const inName = (at: Span, whole: string): Finding[] =>
      findingFor(
        at,
        lookalikesAt(text, at).filter((each) => isSpace(each) || isQuote(each)),
        whole,
      );
    const inHosts = steps.flatMap((step) => (step.type === 'hosts' ? inName(step.at, "the host's name") : []));
    const inVariables = assignments.flatMap((assignment) => {
      const { node } = assignment.value;
      const inValue = node
        ? findingFor(node, strayInValue(assignment, node), `the value of ${quote(assignment.name)}`)
        : [];
      return [...inName(assignment.at, "the variable's name"), ...inValue];
    });
    return onePerLine(text, [...inHosts, ...inVariables]);
  },
});
