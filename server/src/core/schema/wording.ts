import { textOf, type Json, type Span, type Value } from '../../syntax';
import { anchor, changeTo, didYouMean, fix, quoteFix, setAlready } from '../edits';
import type { Finding, Fix } from '../rule';
import { isSecretName } from '../secrets';
import { sameSpelling } from '../suggest';
import { quote, series, typeName } from '../words';
import { keysOf, typesOf, type JsonType, type Schema } from './schema';
import type { SchemaFault, Site, UnknownKey } from './validate';

const EXPECTED: Record<JsonType, string> = {
  object: 'a mapping',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  null: 'empty',
};

/** What a user calls the value: `"port"`, or `an item of "ports"`. */
export function nameOf({ entry, parent }: Site): string {
  if (entry) return quote(entry.name);
  return parent ? `an item of ${nameOf(parent)}` : 'the top level';
}

export const placeOf = ({ value, entry, parent }: Site): Span =>
  value.node || entry?.key.node || !parent ? anchor(value, entry?.key) : placeOf(parent);

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A scalar as it was typed, unless its name says that it is a secret. */
function shown({ value, entry }: Site): string {
  const text = textOf(value.node) ?? ('value' in value ? String(value.value) : undefined);
  return text === undefined || isSecretName(entry?.name ?? '') ? 'this value' : quote(text);
}

/** Puts a schema's fault in plain words. `effect` is a clause that says what the real tool then does. */
export function explainFault(fault: SchemaFault, effect: string): Finding {
  const { site } = fault;
  const { schema = {}, value } = site;
  const at = placeOf(site);
  const subject = capital(nameOf(site));
  switch (fault.type) {
    case 'unknown-key':
      return explainUnknownKey(fault, effect);
    case 'missing-key':
      return { at: site.entry?.key.node ?? at, message: `${subject} needs ${quote(fault.name)}, or ${effect}.` };
    case 'wrong-type': {
      const expected = typesOf(schema).filter((type) => type !== 'null');
      const fixes = typeFixes(value, expected);
      const wanted = series(
        expected.map((type) => describeType(type, schema)),
        'or',
      );
      const advice = fixes[0] ? ` ${fixes[0].title}.` : '';
      return { at, message: `${subject} must be ${wanted}, but is ${typeName(value)}, so ${effect}.${advice}`, fixes };
    }
    case 'not-allowed': {
      const choices = (schema.enum ?? []).filter(
        (choice): choice is string => typeof choice === 'string' && choice !== '',
      );
      const { advice, fixes } = didYouMean(textOf(value.node) ?? '', value.node ?? at, choices);
      const next = advice ?? `Use ${series(choices, 'or')}.`;
      return { at, message: `${subject} cannot be ${shown(site)}, so ${effect}. ${next}`, fixes };
    }
    case 'out-of-range':
      return { at, message: `${subject} must be ${rangeOf(schema)}, not ${shown(site)}, or ${effect}.` };
    case 'bad-syntax':
      return {
        at,
        message: `${subject} cannot be ${shown(site)}, so ${effect}. ${schema.patternErrorMessage ?? ''}`.trim(),
      };
  }
}

/** `advice` stands where no key is near, in place of the list of keys. */
export function explainUnknownKey(fault: UnknownKey, effect: string, advice?: string): Finding {
  const { site, entry, meant } = fault;
  const at = entry.key.node ?? placeOf(site);
  const written = textOf(entry.key.node) ?? entry.name;
  return {
    at,
    message: `${quote(written)} is not a key of ${nameOf(site)}, so ${effect}. ${adviceOnKey(fault, advice)}`.trim(),
    fixes: meant ? changeTo(at, meant, sameSpelling(written, meant)) : [],
  };
}

function adviceOnKey({ site, meant, twin }: UnknownKey, advice: string | undefined): string {
  if (meant) return `Did you mean ${quote(meant)}?`;
  if (advice !== undefined) return advice;
  if (twin) return setAlready(twin);
  const keys = keysOf(site.schema);
  if (keys.length === 0) return 'It takes none.';
  return keys.length <= 8 ? `It takes ${series(keys, 'and')}.` : '';
}

function describeType(type: JsonType, { items }: Schema): string {
  const itemType = typesOf(items)[0];
  if (type !== 'array' || (itemType !== 'object' && itemType !== 'string')) return EXPECTED[type];
  return `a list of ${itemType === 'object' ? 'mappings' : 'strings'}`;
}

function rangeOf({ minimum, exclusiveMinimum, maximum }: Schema): string {
  if (exclusiveMinimum !== undefined) return `above ${exclusiveMinimum}`;
  if (maximum === undefined) return `at least ${minimum ?? 0}`;
  return minimum === undefined ? `at most ${maximum}` : `from ${minimum} to ${maximum}`;
}

function typeFixes(value: Value, expected: readonly JsonType[]): Fix[] {
  const { node } = value;
  if (node?.kind !== 'scalar' || value.type === 'null') return [];
  if (expected.includes('string')) return quoteFix(node);
  const write = (title: string, json: Json | undefined, safe: boolean): Fix[] =>
    json === undefined ? [] : fix(title, safe, { at: node, text: JSON.stringify(json) });
  if (expected.includes('boolean')) {
    const meant = /^(?:1|y|yes|on|true)$/i.test(node.text)
      ? true
      : /^(?:0|n|no|off|false)$/i.test(node.text)
        ? false
        : undefined;
    return write(`Write ${String(meant)}`, meant, true);
  }
  if (
    (expected.includes('integer') || expected.includes('number')) &&
    /^-?\d+$/.test(node.text) &&
    node.style !== 'plain'
  ) {
    return fix('Remove the quotes', true, { at: node, text: node.text });
  }
  return [];
}
