import type { Spacing } from '../../core';
import { lineStart, lineText, nextLineStart, span, type Span } from '../../syntax';

/** For a template whose program is not known. A tag on a line of its own then leaves a blank line, which harms nothing. */
export const LENIENT_SPACING: Spacing = { trimsBlocks: false, stripsIndents: true };

/** A spacing under which the tags at some offsets count as if they stood at the margin. */
export interface MendedSpacing extends Spacing {
  readonly unindented?: ReadonlySet<number>;
}

const HEADER = '#jinja2:';

export const hasHeader = (text: string): boolean => text.startsWith(HEADER);

/** A first line of `#jinja2: lstrip_blocks: True` overrides the task's options. */
export function spacingIn(text: string, given: Spacing): Spacing {
  if (!hasHeader(text)) return given;
  const pairs = lineText(text, 0)
    .slice(HEADER.length)
    .split(',')
    .map((pair) => pair.split(':').map((word) => word.trim()));
  const setting = (name: string, fallback: boolean): boolean => {
    const value = pairs.find(([key]) => key === name)?.[1];
    // Ansible takes the value as Python does, so any quoted word is true.
    return value === undefined ? fallback : !['False', '0', 'None'].includes(value);
  };
  return {
    trimsBlocks: setting('trim_blocks', given.trimsBlocks),
    stripsIndents: setting('lstrip_blocks', given.stripsIndents),
  };
}

/** What is left of a stretch of text, once the tags on both its sides have taken their white space. */
export function keptPart(text: string, at: Span, spacing: MendedSpacing): Span {
  const start = keptStart(text, at, spacing);
  return span(start, Math.max(start, keptEnd(text, at, spacing)));
}

function keptStart(text: string, { start, end }: Span, { trimsBlocks }: Spacing): number {
  if (start === 0) return hasHeader(text) ? Math.min(end, nextLineStart(text, 0)) : 0;
  const own = text.slice(start, end);
  const tagEnd = text.slice(Math.max(0, start - 3), start);
  if (tagEnd.startsWith('-')) return end - own.trimStart().length;
  const isRawStart = /\{%[-+]?\s*raw\s*%\}$/.test(text.slice(Math.max(0, start - 40), start));
  const dropsLineBreak = trimsBlocks && !tagEnd.startsWith('+') && !tagEnd.endsWith('}}') && !isRawStart;
  return dropsLineBreak ? start + (/^\r?\n/.exec(own)?.[0].length ?? 0) : start;
}

function keptEnd(text: string, { start, end }: Span, { stripsIndents, unindented }: MendedSpacing): number {
  // Jinja drops the last line break of a file.
  if (end === text.length) return end - (/\r?\n$/.exec(text.slice(-2))?.[0].length ?? 0);
  const tagStart = text.slice(end, end + 3);
  if (tagStart.endsWith('-')) return start + text.slice(start, end).trimEnd().length;
  const isBlockTag = /^\{[%#](?!\+)/.test(tagStart);
  if (!isBlockTag || !(stripsIndents || unindented?.has(end))) return end;
  const line = lineStart(text, end);
  return text.slice(line, end).trim() === '' ? line : end;
}
