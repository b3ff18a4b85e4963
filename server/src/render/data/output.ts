import type { Piece, Place, Source } from '../../core';
import { lineEnd, nextLineStart, slice, span, type Span } from '../../syntax';

/** A text that is being put together from the places that wrote it. */
export class Output {
  text = '';
  readonly pieces: Piece[] = [];

  /** Adds punctuation or white space, which nobody wrote. */
  glue(text: string): void {
    this.text += text;
  }

  /** Adds text that a place has caused, though it does not hold these characters. */
  derive(text: string, from: Place): void {
    this.pieces.push({ start: this.text.length, end: this.text.length + text.length, from, isLiteral: false });
    this.text += text;
  }

  /** Adds written text. It joins the piece before it, if it also follows that in its file. */
  copy(source: Source, at: Span, keepsIndent = false): void {
    const last = this.pieces.at(-1);
    const goesOn =
      last?.isLiteral && last.end === this.text.length && last.from.source === source && last.from.at.end === at.start;
    const start = goesOn ? last.start : this.text.length;
    const from = { source, at: span(goesOn ? last.from.at.start : at.start, at.end) };
    if (goesOn) this.pieces.pop();
    this.text += slice(source.text, at);
    this.pieces.push({ start, end: this.text.length, from, isLiteral: true, keepsIndent });
  }

  /** Adds written lines, of which all but the first move by some columns. No piece holds a line break. */
  copyShifted(source: Source, at: Span, columns: number): void {
    const { text } = source;
    for (let line = at.start; line < at.end; line = nextLineStart(text, line)) {
      const end = lineEnd(text, line);
      const shift = line === at.start || line === end ? 0 : columns;
      let start = line;
      while (start < line - shift && text[start] === ' ') start++;
      this.glue(' '.repeat(Math.max(shift, 0)));
      if (start < end) this.copy(source, span(start, end));
      this.glue('\n');
    }
  }
}
