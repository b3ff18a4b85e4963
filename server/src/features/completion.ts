import { inFile, propertyOf, typesOf, type Guide, type Place, type Project, type Schema, type Source } from '../core';
import { columnOf, lineEnd, lineStart, parseYaml, span, textOf, type Span } from '../syntax';
import { cursorsAt, type Cursor } from './cursor';
import { choicesOf, choiceText, describe, typeText } from './describe';
import { schemaAt, spotAt, variablesSchema, type Spot } from './schema-path';

export interface Completion extends Place {
  readonly label: string;
  readonly kind: 'key' | 'value';
  readonly detail: string;
  readonly documentation: string | undefined;
  /** In LSP's snippet syntax, with all its indentation. It replaces `at`. */
  readonly snippet: string;
  /** Lower comes first. */
  readonly rank: number;
}

type Proposal = Omit<Completion, 'source' | 'at'>;

const MARK = 'meshwrightcursor';

const escape = (text: string): string => text.replace(/[\\$}]/g, '\\$&');

export function complete(project: Project, path: string, offset: number): Completion[] {
  for (const cursor of cursorsAt(project, path, offset)) {
    const { guide, source } = cursor;
    const at = wordAt(source.text, cursor.offset);
    if (!guide || /(?:^|\s)#/.test(source.text.slice(lineStart(source.text, at.start), at.start))) continue;
    const proposals = guide.ini ? iniProposals(source, at, guide) : yamlProposals(cursor, at, guide);
    if (proposals.length > 0) return proposals.map((proposal) => ({ ...proposal, ...inFile({ source, at }) }));
  }
  return [];
}

function wordAt(text: string, offset: number): Span {
  const before =
    /(?:[\w./][\w./-]*)?$/.exec(text.slice(Math.max(lineStart(text, offset), offset - 200), offset))?.[0] ?? '';
  const after = /^[\w./-]*/.exec(text.slice(offset, lineEnd(text, offset)))?.[0] ?? '';
  return span(offset - before.length, offset + after.length);
}

/** Completes on a copy in which the half-typed line is valid YAML. */
function yamlProposals({ source }: Cursor, at: Span, guide: Guide): Proposal[] {
  const { text } = source;
  const [before, after] = [text.slice(lineStart(text, at.start), at.start), text.slice(at.end, lineEnd(text, at.end))];
  const isOpenKey = /^\s*(?:- +)*$/.test(before) && /^\s*(?:#.*)?$/.test(after);
  const mended = text.slice(0, at.start) + MARK + (isOpenKey ? ':' : '') + text.slice(at.end);
  const spot = spotAt(parseYaml(mended, { templates: guide.templates }), at.start + 1, guide.rootStart);
  const schema = spot?.scalar.text === MARK ? schemaAt(guide, spot.path, spot) : undefined;
  if (!spot || !schema) return [];
  const holder = schema.items ?? schema;
  if (!spot.mapping || !holder.properties)
    return spot.mapping && typeof spot.path.at(-1) !== 'number' ? [] : valueProposals(schema);
  // Only a literal block can take new lines.
  const canBreak =
    isOpenKey &&
    !spot.mapping.flow &&
    (source.embedding?.node.kind !== 'scalar' || source.embedding.node.style === 'literal');
  const place = inFile({ source, at });
  const dash = schema.items && canBreak ? '- ' : '';
  const indent = canBreak ? ' '.repeat(columnOf(place.source.text, place.at.start) + dash.length) : undefined;
  return keyProposals(holder, spot, guide).map(([name, field]) => ({
    ...keyProposal(name, field, holder),
    snippet:
      dash + escape(name) + (indent !== undefined ? body(field, indent) : /^["']?\s*:|^["']/.test(after) ? '' : ': '),
  }));
}

function keyProposals({ properties = {} }: Schema, { mapping }: Spot, { foldsCase }: Guide): [string, Schema][] {
  const present = new Set(mapping?.pairs.map(({ key }) => (foldsCase ? textOf(key)?.toLowerCase() : textOf(key))));
  return Object.entries(properties).filter(([name, field]) => !field.doNotSuggest && !present.has(name));
}

function keyProposal(name: string, field: Schema, holder: Schema): Omit<Proposal, 'snippet'> {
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
function body(schema: Schema, indent: string): string {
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

function valueProposals(schema: Schema): Proposal[] {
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

/** In INI `false` would be text. */
function asPython(proposal: Proposal): Proposal {
  const label = proposal.label.replace(/^true$/, 'True').replace(/^false$/, 'False');
  return { ...proposal, label, snippet: escape(label) };
}

function iniProposals({ text }: Source, at: Span, guide: Guide): Proposal[] {
  const schema = variablesSchema(guide) ?? {};
  const before = text.slice(lineStart(text, at.start), at.start);
  const valueOf = /(\w+)\s*=\s*$/.exec(before)?.[1];
  if (valueOf !== undefined) return valueProposals(propertyOf(schema, valueOf) ?? {}).map(asPython);
  if (/^\s*\[$/.test(before))
    return Object.entries(guide.schema.properties ?? {}).map(([name, group]) => ({
      ...keyProposal(name, group, {}),
      detail: 'group',
      snippet: name,
    }));
  if (/^\s*\[[^:\]]+:$/.test(before)) return valueProposals({ enum: ['vars', 'children'] });
  const header =
    text
      .slice(0, at.start)
      .match(/^[ \t]*\[[^\]\n]*\]/gm)
      ?.at(-1) ?? '';
  const takesName = header.endsWith(':vars]')
    ? before.trim() === ''
    : !header.endsWith(':children]') && /^\s*[^\s;].*\s$/.test(before);
  const fields = takesName ? Object.entries(schema.properties ?? {}) : [];
  return fields
    .filter(([name, field]) => !field.doNotSuggest && !before.includes(`${name}=`))
    .map(([name, field]) => ({
      ...keyProposal(name, field, schema),
      snippet: text[at.end] === '=' ? name : `${name}=`,
    }));
}
