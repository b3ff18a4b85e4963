import { inFile, type Place } from '../core';
import type { GraphPlace } from '../protocol';
import { rangeOf } from '../workspace';
import { printable } from './printable';
import { shownPath } from './project';

export interface JsonPlace {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export function jsonPlace(place: Place): JsonPlace {
  const { start, end } = rangeOf(place);
  return {
    file: shownPath(place.source.path),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

export function graphPlace(place: Place): GraphPlace {
  const { file, line, column } = jsonPlace(inFile(place));
  return { file, line, column };
}

export function where(place: Place): string {
  const { file, line, column } = jsonPlace(place);
  return printable(`${file}:${line}:${column}`);
}
