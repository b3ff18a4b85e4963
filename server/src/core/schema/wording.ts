import { textOf, type Span, type Value } from '../../syntax';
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

/** What to underline. A default that nobody wrote is shown at the nearest written value that encloses it. */
export function placeOf({ value, entry, parent }: Site): Span {
  const isWritten = value.node !== undefined || entry?.key.node !== undefined;
  if (!isWritten && parent) return placeOf(parent);
  return anchor(value, entry?.key);
}

function subjectOf(site: Site): string {
  const name = nameOf(site);
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** A scalar as it was typed, unless its name says that it is a secret. */
function shown({ value, entry }: Site): string {
  const text = textOf(value.node) ?? ('value' in value ? String(value.value) : undefined);
  return text === undefined || isSecretName(entry?.name ?? '') ? 'this value' : quote(text);
}

/** Puts a schema's fault in plain words. `effect` is a clause that says what the real tool then does. */
export function explainFault(fault: SchemaFault, effect: string): Finding {
  const { site } = fault;
  const { schema = {} } = site;
  const at = placeOf(site);
  const subject = subjectOf(site);
  switch (fault.type) {
    case 'unknown-key':
      return explainUnknownKey(fault, effect);
    case 'missing-key':
      return { at: site.entry?.key.node ?? at, message: `${subject} needs ${quote(fault.name)}, or ${effect}.` };
    case 'wrong-type':
      return explainWrongType(site, effect);
    case 'not-allowed':
      return explainNotAllowed(site, effect);
    case 'out-of-range':
      return { at, message: `${subject} must be ${rangeOf(schema)}, not ${shown(site)}, or ${effect}.` };
    case 'bad-syntax': {
      const advice = schema.patternErrorMessage ?? '';
      return { at, message: `${subject} cannot be ${shown(site)}, so ${effect}. ${advice}`.trim() };
    }
  }
}

function explainWrongType(site: Site, effect: string): Finding {
  const { schema = {}, value } = site;
  const expected = typesOf(schema).filter((type) => type !== 'null');
  const wanted = expected.map((type) => describeType(type, schema));
  const problem = `${subjectOf(site)} must be ${series(wanted, 'or')}, but is ${typeName(value)}, so ${effect}.`;
  const fixes = typeFixes(value, expected);
  const [firstFix] = fixes;
  return { at: placeOf(site), message: firstFix ? `${problem} ${firstFix.title}.` : problem, fixes };
}

function explainNotAllowed(site: Site, effect: string): Finding {
  const { schema = {}, value } = site;
  const at = placeOf(site);
  const choices = (schema.enum ?? []).filter((choice): choice is string => typeof choice === 'string' && choice !== '');
  const suggestion = didYouMean(textOf(value.node) ?? '', value.node ?? at, choices);
  const advice = suggestion.advice ?? `Use ${series(choices, 'or')}.`;
  const message = `${subjectOf(site)} cannot be ${shown(site)}, so ${effect}. ${advice}`;
  return { at, message, fixes: suggestion.fixes };
}

/** Where no known key is near, the message gives `advice`, or else lists the known keys. */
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
  if (type === 'array' && itemType === 'object') return 'a list of mappings';
  if (type === 'array' && itemType === 'string') return 'a list of strings';
  return EXPECTED[type];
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
  if (expected.includes('boolean')) {
    const meant = booleanMeantBy(node.text);
    return meant ? fix(`Write ${meant}`, true, { at: node, text: meant }) : [];
  }
  const expectsNumber = expected.includes('integer') || expected.includes('number');
  const isQuotedInteger = node.style !== 'plain' && /^-?\d+$/.test(node.text);
  return expectsNumber && isQuotedInteger ? fix('Remove the quotes', true, { at: node, text: node.text }) : [];
}

function booleanMeantBy(text: string): 'true' | 'false' | undefined {
  if (/^(?:1|y|yes|on|true)$/i.test(text)) return 'true';
  if (/^(?:0|n|no|off|false)$/i.test(text)) return 'false';
  return undefined;
}
