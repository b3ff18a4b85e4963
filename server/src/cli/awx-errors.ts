import { maskSecrets } from '../core';

/** A copy of plain data with no secret in the `errors` of any instance. AWX keeps a failed command's output there. */
export function withMaskedErrors<T extends object>(data: T): T {
  const mask = (key: string, value: unknown): unknown =>
    key === 'errors' && typeof value === 'string' ? maskSecrets(value) : value;
  return JSON.parse(JSON.stringify(data, mask)) as T;
}
