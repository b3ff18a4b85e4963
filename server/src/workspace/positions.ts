import { TextDocument, type Position, type Range } from 'vscode-languageserver-textdocument';
import { cached, type Place, type Source } from '../core';

const lineIndex = cached(({ text }: Source) => TextDocument.create('', '', 0, text));

/** Lines and characters count from 0, in UTF-16 units. */
export function rangeOf({ source, at }: Place): Range {
  const index = lineIndex(source);
  return { start: index.positionAt(at.start), end: index.positionAt(at.end) };
}

export const offsetOf = (source: Source, position: Position): number => lineIndex(source).offsetAt(position);
