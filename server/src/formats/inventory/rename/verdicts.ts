import { basename } from 'pathe';
import { cached, pathFrom, type Move, type Project } from '../../../core';
import {
  expressionsIn,
  isTemplate,
  lineText,
  literalKeyOf,
  rootsOf,
  slice,
  span,
  statementsIn,
  type Span,
  type Statement,
  type Text,
} from '../../../syntax';
import type { Bindings } from '../binder/bind';
import { searchFolders } from '../binder/definitions';
import type { Passage } from '../binder/passage';
import { withoutTags } from '../binder/patterns';
import { namesAnsibleProgram } from '../binder/plays';
import { hasInventoryName } from '../recognise';
import { moveOnPath } from './moves';
import { REASONS } from './reasons';

/** What one occurrence of the word is: the group, something else, or in doubt for a reason. */
export type Verdict = 'group' | 'other' | { readonly reason: string };

/** What a verdict needs to know beyond its passage. */
export interface Knowledge {
  readonly project: Project;
  readonly moves: readonly Move[];
  /** A host has the group's name too. */
  readonly isAlsoHost: boolean;
  isMember(name: string): boolean;
  /** The variable's value provably never becomes a group's name. */
  isHarmless(variable: string): boolean;
}

const holds = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

const statementsOf = cached(({ template }: Bindings) => statementsIn(template.body));

/** The innermost statement around a word. */
export const statementAt = (bindings: Bindings, word: Span): Statement | undefined =>
  statementsOf(bindings).findLast((statement) => holds(statement, word));

const partsOf = cached(({ template }: Bindings) => {
  const expressions = rootsOf(template.body).flatMap(({ expression }) => expressionsIn(expression));
  return {
    strings: expressions.flatMap((each) => (each.kind === 'string' ? each.parts : [])),
    keys: expressions.flatMap((each) => literalKeyOf(each) ?? []),
  };
});

export function verdictOn(word: Span, bindings: Bindings, knowledge: Knowledge): Verdict {
  const member = bindings.members.find((each) => holds(each, word));
  if (member) {
    const isWhole = member.start === word.start && member.end === word.end;
    if (!isWhole || !member.kinds.includes('group')) return 'other';
    return knowledge.isAlsoHost && member.kinds.includes('host') ? { reason: REASONS.host } : 'group';
  }
  const statement = statementAt(bindings, word);
  if (statement?.kind === 'comment') return 'other';
  if (!statement || statement.kind === 'unread') return { reason: REASONS.unknownFile };
  if (statement.kind === 'text') return verdictInText(word, statement, bindings, knowledge);
  return verdictInTag(word, bindings, knowledge);
}

function verdictInTag(word: Span, bindings: Bindings, knowledge: Knowledge): Verdict {
  const { passage } = bindings;
  const path = bindings.paths.find((each) => holds(each, word));
  if (path) return verdictInPath(word, path, passage, knowledge);
  const { strings, keys } = partsOf(bindings);
  const string = strings.find((each) => holds(each, word));
  if (string) return mayBeName(word, string, knowledge) ? { reason: REASONS.expression } : 'other';
  // A mapping may have a key for each group. Any other word in a tag names a variable, a filter or an argument.
  return keys.some((key) => holds(key, word)) ? { reason: REASONS.expression } : 'other';
}

function verdictInText(word: Span, statement: Span, bindings: Bindings, knowledge: Knowledge): Verdict {
  const { passage } = bindings;
  const around = { start: statement.start, end: statement.end, text: slice(passage.text, statement) };
  switch (passage.meaning) {
    case 'role':
    case 'host':
      return 'other';
    case 'pattern':
    case 'groups': {
      // A wildcard and a regular expression are judged by what they select.
      const isSelector = bindings.selectors.some((term) => term.kind !== 'computed' && holds(term, word));
      return isSelector ? 'other' : { reason: REASONS.command };
    }
    case 'condition':
    case 'expression':
      return { reason: REASONS.expression };
    case 'path':
      return verdictInPath(word, { ...span(0, passage.text.length), text: passage.text }, passage, knowledge);
    case 'text':
      return mayReachAnsible(passage, word, knowledge.project) ? { reason: REASONS.command } : 'other';
    case 'data': {
      if (!mayBeName(word, around, knowledge)) return 'other';
      const isHarmless = passage.variable !== undefined && knowledge.isHarmless(passage.variable);
      return isHarmless ? 'other' : { reason: REASONS.value };
    }
  }
}

/** The line runs Ansible, speaks of groups, or is a group's header. */
function speaksToAnsible(line: string): boolean {
  return namesAnsibleProgram(line) || /\bgroup(?:_names|_vars|s\s*[.[])|^\s*\[[^\s\]]+\]\s*$/.test(line);
}

/** What stands in a tag is judged on its own, and says nothing of the text around it. */
const literalTextOf = cached(({ text, isRendered }: Passage) => (isRendered ? withoutTags(text) : text));

const isInventoryText = cached(({ text }: Passage) =>
  /^\s*\[[\w-]+:(?:children|vars)\]|\bansible_(?:host|user|connection)["']?\s*[=:]/m.test(text),
);

/** Text for a host or a reader still matters where it is a command line of Ansible's, or becomes an inventory. */
export function mayReachAnsible(passage: Passage, word: Span, project: Project): boolean {
  if (speaksToAnsible(lineText(literalTextOf(passage), word.start))) return true;
  const isWholeFile = passage.holder === undefined;
  if (isWholeFile && hasInventoryName(passage.source.path.slice(project.root.length))) return true;
  return (passage.isRendered || !isWholeFile) && isInventoryText(passage);
}

/** Whether the word could be taken out of its string as a name, as an item of a list, or as a vars file. */
function mayBeName(word: Span, string: Text, knowledge: Knowledge): boolean {
  const before = string.text.slice(0, word.start - string.start);
  const after = string.text.slice(word.end - string.start);
  const line = lineText(string.text, before.length);
  if (speaksToAnsible(line)) return true;
  if (/^\.(?:ya?ml|json)$/.test(after)) return knowledge.moves.length > 0;
  const startsItem = /^$|[\s,:;!&=|^(['"]/.test(before.slice(-1));
  const endsItem = /^$|[\s,:;|$)[\]'"]/.test(after.slice(0, 1));
  const isAddress = /^:(?:\d+(?![\w.-])|\/\/)/.test(after);
  return startsItem && endsItem && !isAddress && !isSentence(line, knowledge);
}

/** Three words or more, with no commas between them, most of which name nothing in the inventory. */
function isSentence(line: string, knowledge: Knowledge): boolean {
  const words = line.trim().split(/\s+/);
  const members = words.filter((word) => knowledge.isMember(word));
  return words.length >= 3 && members.length * 2 < words.length && !/[,:=|]/.test(line);
}

function verdictInPath(word: Span, path: Text, { source }: Passage, { project, moves }: Knowledge): Verdict {
  const before = path.text.slice(0, word.start - path.start);
  const step = path.text.slice(before.length).split(/[/\s]/)[0] ?? '';
  const isInGroupVars = /(?:^|\/)group_vars\/$/.test(before);
  const isMovedName = moves.some(({ from }) => basename(from) === step);
  if (isTemplate(before)) {
    if (isInGroupVars && isMovedName) return 'group';
    return isInGroupVars || (isMovedName && before.endsWith('}/')) ? { reason: REASONS.path } : 'other';
  }
  const written = before.trimStart() + step;
  for (const folder of searchFolders(source.path)) {
    const move = moveOnPath(project, folder, written, moves);
    if (move && basename(move.from) === step) return 'group';
    const target = pathFrom(folder, written);
    if (project.file(target) ?? project.list(target)) return 'other';
  }
  const mayBeSearchedFor = isMovedName && before.trim() === '' && step.includes('.');
  return isInGroupVars || mayBeSearchedFor ? { reason: REASONS.path } : 'other';
}
