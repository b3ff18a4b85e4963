import { changeTo, closest, fix, quote } from '../../core';
import { itemsOf, LIMITS, lineAt, parseIni, span, type Scalar, type Span } from '../../syntax';
import { CANNOT_READ, fail, type ReaderState } from './model';
import { iniAssignment, readHostLine } from './read-host-line';
import { badLine, hostLimit, badHeader } from './rules/syntax';

const SECTIONS = ['hosts', 'vars', 'children'] as const;
const HEADER = /^\[([^:\]\s]+)(?::(hosts|vars|children))?\]\s*(?:#.*)?$/;

interface Section {
  readonly group: string;
  readonly kind: string | undefined;
}

/** Where the file passes the limit, if it does. */
function overflowOf(text: string): Span | undefined {
  const sign = /^[ \t]*[^\s#;]|=/gm;
  for (let count = 0; text.length > LIMITS.iniWords && sign.test(text); count++)
    if (count === LIMITS.iniWords) return lineAt(text, sign.lastIndex);
  return undefined;
}

export function readIni(reader: ReaderState): void {
  const overflow = overflowOf(reader.source.text);
  if (overflow) {
    const message = 'This inventory has over 1.5 million lines and variables, so it is not checked.';
    fail(reader, { rule: hostLimit, at: overflow, message });
    return;
  }
  for (const { key, value } of parseIni(reader.source.text).pairs) {
    const { group, kind } =
      key.kind === 'scalar' && key.text ? readHeader(reader, key) : { group: 'ungrouped', kind: 'hosts' };
    for (const line of itemsOf(value) as readonly Scalar[]) {
      if (kind === 'hosts') readHostLine(reader, group, line);
      else if (kind === 'vars') readVariableLine(reader, group, line);
      else if (kind === 'children') readChildLine(reader, group, line);
    }
  }
}

/** A header that Ansible refuses still declares the group that it meant, so that nothing else is blamed for it. */
function readHeader(reader: ReaderState, line: Scalar): Section {
  const [, valid, validKind = 'hosts'] = HEADER.exec(line.text) ?? [];
  const [, inside = '', after = ''] = /^\[+([^\]#;]*)\]*(.*)$/.exec(line.text) ?? [];
  const [name = '', suffix = 'hosts'] = inside.split(':').map((part) => part.trim());
  const group = valid ?? name.replace(/\s+/g, '_');
  const kind = valid ? validKind : closest(suffix, SECTIONS);
  if (!valid) {
    const comment = /^\s*[#;]/.test(after) ? after.replace(/^\s*[#;]/, ' #') : '';
    const repair =
      group && kind && (comment || !after)
        ? `[${group}${inside.includes(':') ? `:${kind}` : ''}]${comment}`
        : undefined;
    const problem = !line.text.includes(']')
      ? 'This header has no closing "]"'
      : /^\s*;/.test(after)
        ? 'Only "#" starts a comment after a header, not ";"'
        : !SECTIONS.some((each) => each === suffix)
          ? `A section can be "vars" or "children", not ${quote(suffix)}`
          : `The header ${quote(`[${inside}]`)} ${/\s/.test(inside) ? 'holds a space' : 'is malformed'}`;
    fail(reader, {
      rule: badHeader,
      at: line,
      message: `${problem}, so ${CANNOT_READ}.${repair ? ` Write ${repair.replace(/ #.*/, '')}.` : ''}`,
      fixes: repair ? changeTo(line, repair, group === name) : [],
    });
  }
  const start = line.start + Math.max(0, line.text.indexOf(valid ?? name));
  const at = span(start, start + (valid ?? name).length);
  if (group) reader.steps.push({ type: 'group', name: group, at, declares: kind !== 'vars' });
  return { group, kind: group ? kind : undefined };
}

function readVariableLine(reader: ReaderState, group: string, line: Scalar): void {
  const cut = line.text.indexOf('=');
  if (cut < 0) {
    const colon = /^\w+(\s*:\s*)/.exec(line.text);
    const end = line.start + (colon?.[0].length ?? 0);
    fail(reader, {
      rule: badLine,
      at: line,
      message: `Each line under ":vars" must be name=value, so ${CANNOT_READ}. ${colon ? 'Write "=" in place of the colon.' : 'A value cannot go on over several lines, and hosts need a section of their own.'}`,
      fixes: colon ? fix('Change ":" to "="', true, { at: span(end - (colon[1]?.length ?? 0), end), text: '=' }) : [],
    });
    return;
  }
  const [name, text] = [line.text.slice(0, cut).trim(), line.text.slice(cut + 1).trim()];
  const at = span(line.start, line.start + name.length);
  reader.steps.push({
    type: 'variable',
    group,
    assignment: iniAssignment(reader, name, at, text, span(line.end - text.length, line.end), 'vars'),
  });
}

function readChildLine(reader: ReaderState, parent: string, line: Scalar): void {
  const name = /^([^:\]\s]+)\s*(?:#.*)?$/.exec(line.text)?.[1];
  if (name !== undefined) {
    reader.steps.push({ type: 'child', parent, name, at: span(line.start, line.start + name.length) });
    return;
  }
  const semicolon = line.start + line.text.indexOf(';');
  const isComment = /^\S+\s+;/.test(line.text);
  fail(reader, {
    rule: badLine,
    at: line,
    message: `Each line under ":children" must be one group's name, so ${CANNOT_READ}. ${isComment ? 'Start the comment with "#", not ";".' : `Hosts go under [${parent}].`}`,
    fixes: isComment ? fix('Change ";" to "#"', true, { at: span(semicolon, semicolon + 1), text: '#' }) : [],
  });
}
