import type { Piece, Place } from '../../core';
import { slice, span } from '../../syntax';
import type { Budget } from './budget';

/** A text as it is being rendered. */
export class Output {
  text = '';
  readonly pieces: Piece[] = [];
  /** A part of it stands for a value that is not known. */
  hasUnknown = false;

  constructor(private readonly budget: Budget) {}

  write(text: string, from: Place): void {
    if (text === '') return;
    this.budget.spendCharacters(text.length);
    const start = this.text.length;
    this.text += text;
    this.pieces.push({ start, end: this.text.length, ...narrowed(text, from) });
  }

  /** Formats read a Jinja tag as a value that they cannot know. */
  writeUnknown(text: string, from: Place): void {
    this.hasUnknown = true;
    this.write(text, from);
  }

  append(other: Output): void {
    for (const piece of other.pieces) this.write(slice(other.text, piece), piece.from);
    this.hasUnknown ||= other.hasUnknown;
  }
}

/** A value that is written in quotes is literal between them. */
function narrowed(text: string, from: Place): Pick<Piece, 'from' | 'isLiteral'> {
  const { source, at } = from;
  const quotes = (at.end - at.start - text.length) / 2;
  const isLiteral = (quotes === 0 || quotes === 1) && source.text.startsWith(text, at.start + quotes);
  return { isLiteral, from: isLiteral ? { source, at: span(at.start + quotes, at.end - quotes) } : from };
}

/**
 * The shapes that an unknown stretch of whole lines may have, to follow a text that ends in its indent: the value of
 * the line before it, a key beside that line's, or an item or a key in its own column.
 */
export function shapesOfLines(before: string, unknown: string): string[] {
  const previous = before.trimEnd().slice(before.trimEnd().lastIndexOf('\n') + 1);
  const keyColumn = /^[\s-]*/.exec(previous)?.[0].length ?? 0;
  const inColumn = (column: number): string => `\n${' '.repeat(column)}`;
  const entry = `${unknown}: ${unknown}`;
  return [inColumn(keyColumn + 2) + unknown, inColumn(keyColumn) + entry, `- ${unknown}`, entry];
}
