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
  const facts = [`**${code(name)}**`];
  const type = typeText(schema);
  if (type) facts.push(type);
  if (required) facts.push('required');
  if (schema.default !== undefined) facts.push(`default ${code(choiceText(schema.default))}`);
  if (schema['x-since']) facts.push(`since ${schema['x-since']}`);

  const paragraphs = [facts.join(' · ')];
  if (schema.description) paragraphs.push(schema.description);
  const choices = choicesOf(schema).map((choice) => code(choiceText(choice)));
  if (choices.length > 0) paragraphs.push(`One of ${choices.join(', ')}.`);
  return paragraphs.join('\n\n');
}
