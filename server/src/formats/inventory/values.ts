import { anchor, isSecretName, maskSecrets, replace, type Fix, type Place } from '../../core';
import { entriesOf, unknownWhere, type Json, type Value, toJson } from '../../syntax';
import type { Assignment } from './model';

/** A value with its templates marked as unknown. */
export const settled = (value: Value): Value =>
  value.type === 'string' && !value.value.includes('{') ? value : unknownWhere(value, /\{[{%]/);

/** As Ansible's `bool` filter reads it. */
export function truthOf(value: Value | undefined): boolean | undefined {
  const text = value && 'value' in value ? String(value.value) : '';
  return /^(?:true|yes|on|1)$/i.test(text) ? true : /^(?:false|no|off|0)$/i.test(text) ? false : undefined;
}

export const valuePlace = ({ source, at, value }: Assignment): Place => ({
  source,
  at: value.node?.kind === 'scalar' && value.node.end > value.node.start ? anchor(value) : at,
});

/** `text` must need no quotes. */
export const setTo = ({ source, value: { node } }: Assignment, text: string, safe = false): Fix[] =>
  node?.kind === 'scalar' && node.end > node.start
    ? [{ title: `Change to ${text}`, safe, edits: [{ ...replace(node, text), source }] }]
    : [];

const HIDDEN = '(hidden)';

/** A value that is safe to show. */
export function withoutSecrets(name: string, value: Value): Json {
  if (isSecretName(name) || (value.type === 'unknown' && value.why === 'vault')) return HIDDEN;
  if (value.type === 'list') return value.items.map((item) => withoutSecrets(name, item));
  if (value.type === 'string') return maskSecrets(value.value);
  if (value.type !== 'map') return toJson(value);
  // As in a list of environment variables.
  const label = value.entries.get('name')?.value;
  const nameOf = (key: string): string => (key === 'value' && label?.type === 'string' ? label.value : key);
  return Object.fromEntries(
    entriesOf(value).map((entry) => [entry.name, withoutSecrets(nameOf(entry.name), entry.value)]),
  );
}

export function shownValue({ name, value }: Assignment): string {
  const safe = withoutSecrets(name, value);
  return safe === HIDDEN ? HIDDEN : JSON.stringify(safe);
}
