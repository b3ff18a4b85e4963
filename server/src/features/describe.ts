import { code, typesOf, type JsonType, type Schema } from '../core';
import type { Json } from '../syntax';

const TYPE_NAMES: Record<JsonType, string> = {
  object: 'mapping',
  array: 'list',
  string: 'string',
  integer: 'integer',
  number: 'number',
  boolean: 'boolean',
  null: '',
};

export const choiceText = (choice: Json): string => (typeof choice === 'string' ? choice : JSON.stringify(choice));

export const choicesOf = (schema: Schema): Json[] =>
  (schema.enum ?? []).filter((choice) => choice !== null && choice !== '');

export function typeText(schema: Schema): string {
  const [type] = typesOf(schema);
  return schema['x-syntax'] ?? (type ? TYPE_NAMES[type] : '');
}

/** A key's meaning, type, default and first version, as Markdown. */
export function describe(name: string, schema: Schema, required: boolean): string {
  const facts = [
    typeText(schema),
    required ? 'required' : '',
    schema.default === undefined ? '' : `default ${code(choiceText(schema.default))}`,
    schema['x-since'] ? `since ${schema['x-since']}` : '',
  ];
  const choices = choicesOf(schema).map((choice) => code(choiceText(choice)));
  const parts = [
    [`**${code(name)}**`, ...facts.filter(Boolean)].join(' · '),
    schema.description,
    choices.length > 0 && `One of ${choices.join(', ')}.`,
  ];
  return parts.filter(Boolean).join('\n\n');
}
