import { anchor, isSecretName, maskSecrets, replace, type Fix, type Place } from '../../core';
import { entriesOf, toJson, unknownWhere, type Json, type Node, type Scalar, type Value } from '../../syntax';
import type { Assignment } from './model';

/** A value with its templates marked as unknown. */
export function withTemplatesUnknown(value: Value): Value {
  const isPlainText = value.type === 'string' && !value.value.includes('{');
  return isPlainText ? value : unknownWhere(value, /\{[{%]/);
}

/** A comment that became part of a value has a finding of its own, so the other rules leave that value alone. */
export const holdsComment = (text: string): boolean => /\s[#;]/.test(text);

/** A value as Ansible's `bool` filter reads it. Other text gives nothing. */
export function truthOf(value: Value | undefined): boolean | undefined {
  const text = value && 'value' in value ? String(value.value) : '';
  if (/^(?:true|yes|on|1)$/i.test(text)) return true;
  if (/^(?:false|no|off|0)$/i.test(text)) return false;
  return undefined;
}

/** A boolean as the assignment's file spells it. In INI only Python's spelling makes one. */
export function spellBoolean({ line }: Assignment, value: boolean): string {
  if (!line) return String(value);
  return value ? 'True' : 'False';
}

const isWrittenScalar = (node: Node | undefined): node is Scalar => node?.kind === 'scalar' && node.end > node.start;

/** The place of a scalar value, or else that of the name. */
export const valuePlace = ({ source, at, value }: Assignment): Place => ({
  source,
  at: isWrittenScalar(value.node) ? anchor(value) : at,
});

/** The fix that changes a scalar value. `text` must need no quotes. */
export function setTo({ source, value }: Assignment, text: string, safe = false): Fix[] {
  if (!isWrittenScalar(value.node)) return [];
  return [{ title: `Change to ${text}`, safe, edits: [{ ...replace(value.node, text), source }] }];
}

const HIDDEN = '(hidden)';

/** A value that is safe to show. */
export function withoutSecrets(name: string, value: Value): Json {
  if (isSecretName(name) || (value.type === 'unknown' && value.why === 'vault')) return HIDDEN;
  if (value.type === 'list') return value.items.map((item) => withoutSecrets(name, item));
  if (value.type === 'string') return maskSecrets(value.value);
  if (value.type !== 'map') return toJson(value);
  // In a list of environment variables, an item's `name` says whether its `value` is a secret.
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
