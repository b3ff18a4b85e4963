import { span, type Span } from './tree';

const isBreak = (char: string | undefined): boolean => char === '\n' || char === '\r';

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !isBreak(text[start - 1])) start--;
  return start;
}

/** The end of the line at `offset`, before its line break. */
export function lineEnd(text: string, offset: number): number {
  let end = offset;
  while (end < text.length && !isBreak(text[end])) end++;
  return end;
}

export function nextLineStart(text: string, offset: number): number {
  const end = lineEnd(text, offset);
  return Math.min(text.length, end + (text.startsWith('\r\n', end) ? 2 : 1));
}

export const lineAt = (text: string, offset: number): Span => span(lineStart(text, offset), lineEnd(text, offset));

export const columnOf = (text: string, offset: number): number => offset - lineStart(text, offset);

/** The white space that starts the line at `offset`. */
export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineText(text, offset))?.[0] ?? '';
}

export const slice = (text: string, { start, end }: Span): string => text.slice(start, end);

/** The first line that is neither blank, a comment nor `---`: where a finding about a whole file goes. */
export function firstContentLine(text: string): Span {
  const match = /^(?!---\s*$)[^\s#;].*/m.exec(text) ?? /\S.*/.exec(text);
  return match ? span(match.index, match.index + match[0].trimEnd().length) : span(0, 0);
}

export const lineText = (text: string, offset: number): string => slice(text, lineAt(text, offset));
