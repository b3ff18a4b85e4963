import { stripVTControlCharacters } from 'node:util';

/** An object from the server. Nothing about its shape is taken on trust. */
export type Row = Readonly<Record<string, unknown>>;

export const rowOf = (value: unknown): Row => (typeof value === 'object' && value !== null ? (value as Row) : {});

export const rowsOf = (value: unknown): Row[] => (Array.isArray(value) ? value.map(rowOf) : []);

/** These end a line, steer a terminal, or turn the direction of the text around. */
const CONTROL_CHARACTERS = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const SHORT_ESCAPES: Partial<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const escaped = (character: string): string =>
  SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A text exactly as the server has it. Use it only for a document, such as a pod spec. */
export const verbatim = (value: unknown): string => (typeof value === 'string' ? value : '');

/** A name, or any other text of one line. Control characters become escapes here, so that no output has to care. */
export const text = (value: unknown): string => verbatim(value).replace(CONTROL_CHARACTERS, escaped);

/** A text that may have several lines, such as an error. It keeps its line breaks and tabs, and loses its colours. */
export function multiline(value: unknown): string {
  const plain = stripVTControlCharacters(verbatim(value)).replace(/\r+\n?/g, '\n');
  return plain.replace(CONTROL_CHARACTERS, (character) =>
    '\n\t'.includes(character) ? character : escaped(character),
  );
}

/** The entries of an object whose keys are names. */
export const entriesOf = (value: unknown): [string, unknown][] =>
  Object.entries(rowOf(value)).map(([key, part]) => [text(key), part]);

/** AWX sends some numbers as strings. */
export const number = (value: unknown): number => Number(value) || 0;

export const texts = (value: unknown): string[] => (Array.isArray(value) ? value.map(text) : []);

/** The object at a path of keys. */
export const rowAt = (value: unknown, ...path: readonly string[]): Row =>
  path.reduce((row, key) => rowOf(row[key]), rowOf(value));
