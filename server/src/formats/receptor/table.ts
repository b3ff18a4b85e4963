import { keysOf, propertyOf, validatorFor, type Schema, type Validator } from '../../core';

export type Layout = 'list' | 'mapping';

export const validatorOf = (layout: Layout): Validator => validatorFor(layout === 'list' ? 'receptor' : 'receptor-v2');

/** An entry's schema, by its name in the list format. */
export const entrySchema = (name: string): Schema | undefined => propertyOf(validatorOf('list').schema.items, name);

export const entryNames = (): string[] => keysOf(validatorOf('list').schema.items);

export const fieldSchema = (entry: string, field: string): Schema | undefined => propertyOf(entrySchema(entry), field);

/** The entry that a key of the mapping format holds. */
export function entryOfKey(key: string): string | undefined {
  const schema = propertyOf(validatorOf('mapping').schema, key);
  return (schema?.items ?? schema)?.$ref?.replace(/.*\//, '');
}

export const mappingKeys = (): string[] => keysOf(validatorOf('mapping').schema);

export const keyOfEntry = (name: string): string | undefined => mappingKeys().find((key) => entryOfKey(key) === name);

export const LISTENERS: readonly string[] = ['tcp-listener', 'udp-listener', 'ws-listener'];
export const PEERS = ['tcp-peer', 'udp-peer', 'ws-peer'] as const;
export const WORK = ['work-command', 'work-kubernetes', 'work-python'] as const;

/** A node runs only while it has one of these. */
export const BACKENDS: readonly string[] = [...LISTENERS, ...PEERS, 'local-only'];
