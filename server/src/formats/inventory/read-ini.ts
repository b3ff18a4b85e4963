import { changeTo, closest, fix, quote, type Fault } from '../../core';
import { itemsOf, LIMITS, lineAt, parseIni, span, type Scalar, type Span } from '../../syntax';
import { lineFault, semicolonFix } from './host-line-faults';
import { CANNOT_READ, fail, type ReaderState } from './model';
import { iniAssignment, readHostLine } from './read-host-line';
import { hostLimit, badHeader } from './rules/syntax';

const SECTIONS = ['hosts', 'vars', 'children'] as const;
const HEADER = /^\[([^:\]\s]+)(?::(hosts|vars|children))?\]\s*(?:#.*)?$/;

interface Section {
  readonly group: string;
  /** One of `SECTIONS`. The lines under a header that gives no hint of it are skipped. */
  readonly kind: string | undefined;
}

const BEFORE_FIRST_HEADER: Section = { group: 'ungrouped', kind: 'hosts' };

/** The line at which the file passes the limit on lines and variables, if it does. */
function overflowOf(text: string): Span | undefined {
  if (text.length <= LIMITS.iniWords) return undefined;
  const lineOrVariable = /^[ \t]*[^\s#;]|=/gm;
  for (let count = 0; lineOrVariable.test(text); count++) {
    if (count === LIMITS.iniWords) return lineAt(text, lineOrVariable.lastIndex);
  }
  return undefined;
}

export function readIni(reader: ReaderState): void {
  const overflow = overflowOf(reader.source.text);
  if (overflow) {
    const message = 'This inventory has over 1.5 million lines and variables, so it is not checked.';
    fail(reader, { rule: hostLimit, at: overflow, message });
    return;
  }
  const { pairs } = parseIni(reader.source.text);
  const isTooLong = ({ start, end }: Span): boolean => end - start > LIMITS.iniLineLength;
  const [longLine] = pairs.flatMap(({ key, value }) => [key, ...itemsOf(value)].filter(isTooLong));
  if (longLine) {
    const message = 'This line has over a million characters, so the inventory is not checked.';
    fail(reader, { rule: hostLimit, at: span(longLine.start, longLine.start + 1), message });
    return;
  }
  for (const { key, value } of pairs) {
    const { group, kind } = key.kind === 'scalar' && key.text ? readHeader(reader, key) : BEFORE_FIRST_HEADER;
    for (const line of itemsOf(value) as readonly Scalar[]) {
      if (kind === 'hosts') readHostLine(reader, group, line);
      else if (kind === 'vars') readVariableLine(reader, group, line);
      else if (kind === 'children') readChildLine(reader, group, line);
    }
  }
}

function readHeader(reader: ReaderState, line: Scalar): Section {
  const [, group, kind = 'hosts'] = HEADER.exec(line.text) ?? [];
  if (group === undefined) return readBadHeader(reader, line);
  reader.steps.push({ type: 'group', name: group, at: placeInLine(line, group), declares: kind !== 'vars' });
  return { group, kind };
}

function placeInLine(line: Scalar, name: string): Span {
  const start = line.start + Math.max(0, line.text.indexOf(name));
  return span(start, start + name.length);
}

/** The parts of a header that Ansible refuses: `[inside]after`, where `inside` is `name:suffix`. */
interface HeaderParts {
  readonly inside: string;
  readonly after: string;
  readonly name: string;
  readonly suffix: string;
}

/** A header that Ansible refuses still declares the group that it meant, so that nothing else is blamed for it. */
function readBadHeader(reader: ReaderState, line: Scalar): Section {
  const [, inside = '', after = ''] = /^\[+([^\]#;]*)\]*(.*)$/.exec(line.text) ?? [];
  const [name = '', suffix = 'hosts'] = inside.split(':').map((part) => part.trim());
  const group = name.replace(/\s+/g, '_');
  const meant: Section = { group, kind: group ? closest(suffix, SECTIONS) : undefined };
  fail(reader, headerFault(line, { inside, after, name, suffix }, meant));
  if (group) {
    reader.steps.push({ type: 'group', name: group, at: placeInLine(line, name), declares: meant.kind !== 'vars' });
  }
  return meant;
}

function headerFault(line: Scalar, parts: HeaderParts, { group, kind }: Section): Fault {
  const message = `${headerProblem(line, parts)}, so ${CANNOT_READ}.`;
  const commentSign = /^\s*[#;]/;
  const canRepair = kind !== undefined && (parts.after === '' || commentSign.test(parts.after));
  if (!canRepair) return { rule: badHeader, at: line, message, fixes: [] };

  const header = parts.inside.includes(':') ? `[${group}:${kind}]` : `[${group}]`;
  const keepsName = group === parts.name;
  const fixes = changeTo(line, header + parts.after.replace(commentSign, ' #'), keepsName);
  return { rule: badHeader, at: line, message: `${message} Write ${header}.`, fixes };
}

function headerProblem(line: Scalar, { inside, after, suffix }: HeaderParts): string {
  if (!line.text.includes(']')) return 'This header has no closing "]"';
  if (/^\s*;/.test(after)) return 'Only "#" starts a comment after a header, not ";"';
  if (!SECTIONS.some((each) => each === suffix)) return `A section can be "vars" or "children", not ${quote(suffix)}`;
  const header = quote(`[${inside}]`);
  return /\s/.test(inside) ? `The header ${header} holds a space` : `The header ${header} is malformed`;
}

function readVariableLine(reader: ReaderState, group: string, line: Scalar): void {
  const cut = line.text.indexOf('=');
  if (cut < 0) return fail(reader, variableLineFault(line));

  const name = line.text.slice(0, cut).trim();
  const text = line.text.slice(cut + 1).trim();
  const at = span(line.start, line.start + name.length);
  const assignment = iniAssignment(reader, name, at, text, span(line.end - text.length, line.end), 'vars');
  reader.steps.push({ type: 'variable', group, assignment });
}

function variableLineFault(line: Scalar): Fault {
  const problem = 'Each line under ":vars" must be name=value';
  const [head, name] = /^(\w+)\s*:\s*/.exec(line.text) ?? [];
  if (head === undefined || name === undefined) {
    return lineFault(line, problem, 'A value cannot go on over several lines, and hosts need a section of their own.');
  }
  const colon = span(line.start + name.length, line.start + head.length);
  const fixes = fix('Change ":" to "="', true, { at: colon, text: '=' });
  return lineFault(line, problem, 'Write "=" in place of the colon.', fixes);
}

function readChildLine(reader: ReaderState, parent: string, line: Scalar): void {
  const name = /^([^:\]\s]+)\s*(?:#.*)?$/.exec(line.text)?.[1];
  if (name === undefined) return fail(reader, childLineFault(parent, line));
  reader.steps.push({ type: 'child', parent, name, at: span(line.start, line.start + name.length) });
}

function childLineFault(parent: string, line: Scalar): Fault {
  const problem = `Each line under ":children" must be one group's name`;
  const hasSemicolonComment = /^\S+\s+;/.test(line.text);
  if (!hasSemicolonComment) return lineFault(line, problem, `Hosts go under [${parent}].`);
  const fixes = semicolonFix(line.start + line.text.indexOf(';'));
  return lineFault(line, problem, 'Start the comment with "#", not ";".', fixes);
}
