import { propertyOf, typesOf, type Offer, type Schema } from '../core';
import { choicesOf, choiceText, describe, typeText } from './describe';

export interface Proposal {
  readonly label: string;
  readonly kind: 'key' | 'value' | 'name' | 'entry';
  readonly detail: string;
  readonly documentation: string | undefined;
  /** In LSP's snippet syntax, with all its indentation. */
  readonly snippet: string;
  /** Lower comes first. */
  readonly rank: number;
}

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

export function keyProposal(name: string, field: Schema, holder: Schema): Omit<Proposal, 'snippet'> {
  const required = holder.required?.includes(name) ?? false;
  return {
    label: name,
    kind: 'key',
    detail: typeText(field),
    documentation: describe(name, field, required),
    rank: required ? 0 : 1,
  };
}

/** What follows a key: its required fields too, each with a stop for the cursor. */
export function body(schema: Schema, indent: string): string {
  const [type] = typesOf(schema);
  if (type !== 'object' && type !== 'array') return ': ';
  const item = schema.items ?? schema;
  const names = item['x-usual'] ?? item.required ?? (item['x-main'] ? [item['x-main']] : []);
  if (names.length === 0 && item['x-usual']) return ':';
  const fields = names.map((name, index) => {
    const field = propertyOf(item, name);
    const example = field?.examples?.[0] ?? field?.default;
    return `${name}: ${example === undefined ? `$${index + 1}` : `\${${index + 1}:${escape(choiceText(example))}}`}`;
  });
  const [first, others] = type === 'array' ? [`${indent}  - `, `${indent}    `] : [`${indent}  `, `${indent}  `];
  return `:\n${first}${fields.join(`\n${others}`)}`;
}

export function valueProposals(schema: Schema): Proposal[] {
  const field = propertyOf(schema, schema['x-main'] ?? '') ?? schema;
  // A number cannot stand for an entry's main field.
  const examples = field === schema ? (field.examples ?? []) : [];
  const values = [...choicesOf(field), ...(typesOf(field)[0] === 'boolean' ? [true, false] : []), ...examples];
  const labels = new Set([...values, ...(field.default === undefined ? [] : [field.default])].map(choiceText));
  return [...labels].map((label) => ({
    label,
    kind: 'value',
    detail: field.default !== undefined && label === choiceText(field.default) ? 'default' : '',
    documentation: undefined,
    snippet: escape(label),
    rank: 1,
  }));
}
