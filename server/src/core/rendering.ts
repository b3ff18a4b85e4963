import { slice, span, type Span } from '../syntax';
import type { Gap } from './coverage';
import type { Found } from './rule';
import type { Place, Source, TextEdit } from './source';

/** A stretch of a rendered text, with the place that wrote it. */
export interface Piece extends Span {
  readonly from: Place;
  /** That place holds the very same characters, so the stretch can be edited there. */
  readonly isLiteral: boolean;
  /** It has the indent of its file. That is also taken for granted of any piece that holds a line break. */
  readonly keepsIndent?: boolean;
}

/** The tie between the text that a tool would produce and the files that it is made from. */
export interface Rendering {
  /** A template is Jinja's work. A manifest is built by Kustomize or Helm. */
  readonly kind: 'template' | 'manifest';
  /** The host or the overlay that it is made for, as a message names it. */
  readonly name: string | undefined;
  /** The inventory or the overlay. Two scopes are two meshes. */
  readonly scope: string | undefined;
  /** In the order of the text, and never empty. Text between two pieces belongs to the later one. */
  readonly pieces: readonly Piece[];
  /** Set where the files leave open which way a template goes: the arms that this text has taken, by any key. */
  readonly arms?: ReadonlySet<string> | undefined;
}

/** What a tool makes of a file. Each source has that file's path, and a `rendering`. */
export interface Rendered {
  readonly sources: readonly Source[];
  /** The files that count only as they are rendered here, and so are not checked as they are written. */
  readonly consumed: readonly string[];
  /** Why the tool would stop, and what we cannot know of its result. They may lie in any file. */
  readonly faults: readonly Found[];
  readonly gaps: readonly (Gap & Place)[];
}

export const NOT_RENDERED: Rendered = { sources: [], consumed: [], faults: [], gaps: [] };

/** The rendering that a document is, or that it is embedded in. */
export function renderingOf({ rendering, embedding }: Source): Rendering | undefined {
  return rendering ?? (embedding && renderingOf(embedding.host));
}

/** The first piece that ends after an offset, or else the last. */
function indexAt(pieces: readonly Piece[], offset: number): number {
  let low = 0;
  let high = pieces.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((pieces[middle]?.end ?? 0) > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

function partOf(piece: Piece, at: Span): Place {
  const { source, at: whole } = piece.from;
  if (!piece.isLiteral) return piece.from;
  const moved = (offset: number): number =>
    whole.start + Math.min(Math.max(offset, piece.start), piece.end) - piece.start;
  return { source, at: span(moved(at.start), moved(at.end)) };
}

/** Where a span of a rendered text was written. One that has several origins gets that of its start. */
export function originOf({ pieces }: Rendering, at: Span): Place {
  const first = pieces[indexAt(pieces, at.start)];
  const last = pieces[indexAt(pieces, Math.max(at.start, at.end - 1))];
  if (!first || !last) throw new Error('A rendering has no pieces.');
  const start = partOf(first, at);
  const end = partOf(last, at);
  const goesOn = end.source === start.source && end.at.end > start.at.end;
  return goesOn ? { source: start.source, at: span(start.at.start, end.at.end) } : start;
}

/** The offset in a rendered text of a character that a source wrote as it stands. */
export function renderedOffsetOf(
  { pieces }: Rendering,
  offsetIn: (source: Source) => number | undefined,
): number | undefined {
  for (const { start, from, isLiteral } of pieces) {
    const offset = isLiteral ? offsetIn(from.source) : undefined;
    if (offset !== undefined && from.at.start <= offset && offset <= from.at.end) return start + offset - from.at.start;
  }
  return undefined;
}

/** The same edit, where its text was written. Nothing unless one literal piece holds all that it changes. */
export function editOrigin({ text, rendering }: Source, edit: TextEdit): (TextEdit & Place) | undefined {
  const pieces = rendering?.pieces ?? [];
  const { start, end } = edit.at;
  // An insertion between two pieces goes with the text before it.
  const candidates = [pieces[indexAt(pieces, start - 1)], pieces[indexAt(pieces, start)]];
  const piece = candidates.find((each) => each?.isLiteral && each.start <= start && end <= each.end);
  if (!piece) return undefined;
  // New lines carry their indent with them, which is right only where the piece has kept the lines of its file.
  const changesLines = edit.text.includes('\n') || slice(text, edit.at).includes('\n');
  if (changesLines && !piece.keepsIndent && !slice(text, piece).includes('\n')) return undefined;
  return { ...partOf(piece, edit.at), text: edit.text };
}
