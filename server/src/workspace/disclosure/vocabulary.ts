import { distance, isSecretName, typesOf, type Schema } from '../../core';

/**
 * What a value may be, going by the key that holds it:
 * - `public`: the format defines it as something that is no secret, such as a port.
 * - `command`: a command line, whose arguments may be secrets.
 * - `unknown`: the user's own, so it may be a secret.
 * - `secret`: it is one, or stands where secrets are passed.
 */
export type Sensitivity = 'public' | 'command' | 'unknown' | 'secret';

/** What a format's schemas say of its keys. The place of a key is left out, since a faulty file has them anywhere. */
export interface Vocabulary {
  /** By the key in lower case. */
  readonly keys: ReadonlyMap<string, Schema>;
  /** The keys are variables, so even public values are shown only where a finding is about them. */
  readonly holdsVariables: boolean;
}

// These are matched only against keys that a schema defines, so unlike a list of the user's names they can be complete.
const COMMAND_LINE = /(?:^|_)(?:command|args|params|flags)$/;
const FREE_TEXT = /(?:^|_)(?:value|annotations|options|volumeattributes|extra_config|config_yaml)$/;
const REFERS_TO_SECRET = /secrets?$|^(?:credential|privatekey)$/;

export function vocabularyOf(schemas: readonly Schema[]): Vocabulary {
  const keys = new Map<string, Schema>();
  // A set visits what is added to it on the way, and each schema only once.
  const reached = new Set(schemas);
  for (const { properties = {}, items, additionalProperties } of reached) {
    for (const [key, schema] of Object.entries(properties)) {
      keys.set(key.toLowerCase(), schema);
      reached.add(schema);
    }
    if (items) reached.add(items);
    if (typeof additionalProperties === 'object') reached.add(additionalProperties);
  }
  return { keys, holdsVariables: [...reached].some((schema) => schema['x-variables']) };
}

export const isDefined = (key: string, { keys }: Vocabulary): boolean => keys.has(key.toLowerCase());

export function sensitivityOf(key: string, vocabulary: Vocabulary): Sensitivity {
  const name = definedKeyFor(key, vocabulary);
  if (name === undefined) return isSecretName(key) ? 'secret' : 'unknown';
  if (COMMAND_LINE.test(name)) return 'command';
  if (FREE_TEXT.test(name)) return 'unknown';
  if (!isSecretName(name)) return 'public';

  const types = typesOf(vocabulary.keys.get(name));
  const isSwitch = types.includes('boolean');
  const isReference = !vocabulary.holdsVariables && REFERS_TO_SECRET.test(name);
  return isSwitch || isReference ? 'public' : 'secret';
}

/** The key's value is a mapping of the user's own keys to plain values, as `labels` and `limits` are. */
export function holdsPlainValues(key: string, { keys }: Vocabulary): boolean {
  const others = keys.get(key.toLowerCase())?.additionalProperties;
  return typeof others === 'object' && !typesOf(others).includes('object');
}

/** Where all keys are defined, one that is a slip away from such a key holds what that key would. */
function definedKeyFor(key: string, { keys, holdsVariables }: Vocabulary): string | undefined {
  const name = key.toLowerCase();
  if (keys.has(name)) return name;
  if (holdsVariables || name.length < 4 || isSecretName(key)) return undefined;
  return [...keys.keys()].find((other) => distance(name, other, 1) <= 1);
}
