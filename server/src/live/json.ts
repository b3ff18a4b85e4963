/** An object from the server. Nothing about its shape is taken on trust. */
export type Row = Readonly<Record<string, unknown>>;

export const rowOf = (value: unknown): Row => (typeof value === 'object' && value !== null ? (value as Row) : {});

export const rowsOf = (value: unknown): Row[] => (Array.isArray(value) ? value.map(rowOf) : []);

export const text = (value: unknown): string => (typeof value === 'string' ? value : '');

/** AWX sends some numbers as strings. */
export const number = (value: unknown): number => Number(value) || 0;

export const texts = (value: unknown): string[] => (Array.isArray(value) ? value.map(text) : []);

/** The object at a path of keys. */
export const rowAt = (value: unknown, ...path: readonly string[]): Row =>
  path.reduce((row, key) => rowOf(row[key]), rowOf(value));
