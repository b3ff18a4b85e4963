import { propertyOf, typesOf, yamlHeldBy, type Offer, type Schema } from '../../core';
import type { Span } from '../../syntax';
import { choicesOf, choiceText, describe, typeText } from '../describe';

export interface Proposal {
  readonly label: string;
  readonly kind: 'key' | 'value' | 'name' | 'entry';
  readonly detail: string;
  readonly documentation: string | undefined;
  /** In LSP's snippet syntax, with all its indentation. */
  readonly snippet: string;
  /** Lower comes first. */
  readonly rank: number;
  /** The text that the snippet replaces, where that is not the word at the cursor. */
  readonly replaces?: Span;
}

/** Makes text literal in a snippet. */
export const escape = (text: string): string => text.replace(/[\\$}]/g, '\\$&');

export const nameProposal = ({ label, detail, entry }: Offer, snippet: string, isKey = false): Proposal => ({
  label,
  detail,
  snippet,
  kind: entry ? 'entry' : 'name',
  documentation: undefined,
  // Among keys, the schema's own come first.
  rank: isKey ? 2 : 0,
});

export function keyProposal(name: string, field: Schema, mapping: Schema): Omit<Proposal, 'snippet'> {
  const required = mapping.required?.includes(name) ?? false;
  return {
    label: name,
    kind: 'key',
    detail: typeText(field),
    documentation: describe(name, field, required),
    rank: required ? 0 : 1,
  };
}

/** The colon after a key and, for a mapping or a list, its usual fields, each with a tab stop. */
export function snippetAfterKey(schema: Schema, indent: string): string {
  const held = yamlHeldBy(schema);
  if (held) return `: |${usualLines(held, indent)}`;
  const [type] = typesOf(schema);
  if (type !== 'object' && type !== 'array') return ': ';
  const isUsuallyEmpty = (schema.items ?? schema)['x-usual']?.length === 0;
  return isUsuallyEmpty ? ':' : `:${usualLines(schema, indent)}`;
}

/** The lines below the key of a mapping or a list. */
function usualLines(schema: Schema, indent: string): string {
  const item = schema.items ?? schema;
  const fields = usualKeysOf(item).map((name, index) => `${name}: ${tabStop(index + 1, propertyOf(item, name))}`);
  if (typesOf(schema)[0] === 'array') return `\n${indent}  - ${fields.join(`\n${indent}    `)}`;
  return `\n${indent}  ${fields.join(`\n${indent}  `)}`;
}

function usualKeysOf(schema: Schema): readonly string[] {
  const listed = schema['x-usual'] ?? schema.required;
  if (listed) return listed;
  return schema['x-main'] ? [schema['x-main']] : [];
}

/** A tab stop, with the field's example or default as its placeholder. */
function tabStop(number: number, field: Schema | undefined): string {
  const example = field?.examples?.[0] ?? field?.default;
  if (example === undefined) return `$${number}`;
  return `\${${number}:${escape(choiceText(example))}}`;
}

export function valueProposals(schema: Schema): Proposal[] {
  // A receptor entry in its one-line form, such as `log-level: debug`, takes the values of its main field.
  const mainField = propertyOf(schema, schema['x-main'] ?? '');
  const field = mainField ?? schema;
  const values = choicesOf(field);
  if (typesOf(field)[0] === 'boolean') values.push(true, false);
  // A main field's examples are left out, since the one-line form does not take a number.
  if (!mainField) values.push(...(field.examples ?? []));

  const labels = new Set(values.map(choiceText));
  const defaultLabel = field.default === undefined ? undefined : choiceText(field.default);
  if (defaultLabel !== undefined) labels.add(defaultLabel);
  return [...labels].map((label) => ({
    label,
    kind: 'value',
    detail: label === defaultLabel ? 'default' : '',
    documentation: undefined,
    snippet: escape(label),
    rank: 1,
  }));
}
