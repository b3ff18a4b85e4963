import {
  CURSOR,
  inFile,
  propertyOf,
  uniqueBy,
  yamlString,
  type Guide,
  type Offer,
  type Place,
  type Project,
  type Slot,
} from '../core';
import { columnOf, lineEnd, lineStart, parseYaml, span, textOf, type Span } from '../syntax';
import { cursorsAt, type Cursor } from './cursor';
import { body, escape, keyProposal, nameProposal, valueProposals, type Proposal } from './proposals';
import { schemaAt, spotAt, variablesSchema, type Spot } from './schema-path';

/** Its snippet replaces its place. */
export interface Completion extends Proposal, Place {}

export interface Completions {
  readonly items: readonly Completion[];
  /** There were too many names, so only those that fit the typed text are here. */
  readonly isPartial: boolean;
}

const MAX_NAMES = 200;

/** What completing at one cursor has to hand. */
interface Request extends Cursor {
  readonly guide: Guide;
  /** The word at the cursor, and the line on either side of it. */
  readonly at: Span;
  readonly before: string;
  readonly after: string;
  offers(slot: Omit<Slot, 'before' | 'after'>): Offer[];
}

type Placed = Proposal & { readonly at?: Span };

export function complete(project: Project, path: string, offset: number): Completions {
  let isPartial = false;
  for (const cursor of cursorsAt(project, path, offset)) {
    const { guide, source } = cursor;
    const { text } = source;
    const at = wordAt(text, cursor.offset);
    const [before, after] = [
      text.slice(lineStart(text, at.start), at.start),
      text.slice(at.end, lineEnd(text, at.end)),
    ];
    if (!guide || /(?:^|\s)#/.test(before)) continue;
    const offers: Request['offers'] = (slot) => {
      const all = [
        ...new Map(
          [...(guide.offers?.({ ...slot, before, after }) ?? [])].map((offer) => [offer.label, offer]),
        ).values(),
      ];
      // The half-typed word may itself have defined a name.
      const others = all.filter(
        ({ label }) =>
          !label.includes(CURSOR) && (label !== text.slice(at.start, at.end) || !(slot.isKey || guide.ini)),
      );
      const typed = text.slice(at.start, cursor.offset).toLowerCase();
      isPartial ||= others.length > MAX_NAMES;
      return others.length > MAX_NAMES
        ? others.filter(({ label }) => label.toLowerCase().includes(typed)).slice(0, MAX_NAMES)
        : others;
    };
    const request = { ...cursor, guide, at, before, after, offers };
    const proposals: Placed[] = guide.ini ? iniProposals(request) : yamlProposals(request);
    const items = uniqueBy(proposals, ({ label }) => label);
    if (items.length > 0)
      return {
        isPartial,
        items: items.map((proposal) => ({ ...proposal, ...inFile({ source, at: proposal.at ?? at }) })),
      };
  }
  return { isPartial, items: [] };
}

function wordAt(text: string, offset: number): Span {
  const line = text.slice(Math.max(lineStart(text, offset), offset - 200), offset);
  // In a template a dot ends a name. In a quoted one it is part of a host's.
  const isExpression = /\{[{%](?:(?![}%]\}).)*$/.test(line) && !/\[['"][\w.-]*$/.test(line);
  const before = (isExpression ? /\w*$/ : /(?:[\w./][\w./-]*)?$/).exec(line)?.[0] ?? '';
  const after = (isExpression ? /^\w*/ : /^[\w./-]*/).exec(text.slice(offset, lineEnd(text, offset)))?.[0] ?? '';
  return span(offset - before.length, offset + after.length);
}

/** Completes on a copy in which the half-typed line is valid YAML. */
function yamlProposals(request: Request): Placed[] {
  const { source, guide, at, before, after } = request;
  const { text } = source;
  const isOpenKey = /^\s*(?:- +)*$/.test(before) && /^\s*(?:#.*)?$/.test(after);
  const spotWith = (prefix: string, suffix = isOpenKey ? ':' : ''): Spot | undefined => {
    const mended = text.slice(0, at.start) + prefix + CURSOR + suffix + text.slice(at.end);
    return spotAt(parseYaml(mended, { templates: guide.templates }), at.start + prefix.length + 1, guide.rootStart);
  };
  const plain = spotWith('');
  // Below a list, a new item may be begun without its dash.
  const lacksDash = !plain && isOpenKey && before.trim() === '';
  const spot = lacksDash ? spotWith('- ') : plain;
  const path = spot?.path.filter((step) => typeof step === 'string').join('.') ?? '';
  const chain = spot?.chain ?? [];
  const schema = spot?.scalar.text === CURSOR ? schemaAt(guide, spot.path, spot) : undefined;
  const holder = schema?.items ?? schema;
  const isItem = typeof spot?.path.at(-1) === 'number';
  if (!spot?.mapping || spot.scalar.text !== CURSOR || (isItem && !holder?.properties)) {
    // The word is a value after all, so the format must see it without the colon.
    const asValue = isOpenKey && !lacksDash ? spotWith('', '') : spot;
    const names = request.offers({ path, isKey: false, chain: asValue?.chain ?? [] }).filter(({ entry }) => !entry);
    return [...names.map((offer) => valueOffer(offer, request, spot)), ...(schema ? valueProposals(schema) : [])];
  }

  // Only a literal block can take new lines.
  const canBreak =
    isOpenKey &&
    !spot.mapping.flow &&
    (source.embedding?.node.kind !== 'scalar' || source.embedding.node.style === 'literal');
  const place = inFile({ source, at });
  const dash = (lacksDash || schema?.items) && canBreak ? '- ' : '';
  const indent = canBreak ? ' '.repeat(columnOf(place.source.text, place.at.start) + dash.length) : undefined;
  const colon = /^["']?\s*:|^["']/.test(after) ? '' : ': ';
  const present = new Set(
    spot.mapping.pairs.map(({ key }) => (guide.foldsCase ? textOf(key)?.toLowerCase() : textOf(key))),
  );
  const keys = Object.entries(holder?.properties ?? {})
    .filter(([name, field]) => !field.doNotSuggest && !present.has(name))
    .map(([name, field]) => ({
      ...keyProposal(name, field, holder ?? {}),
      snippet: dash + escape(name) + (indent === undefined ? colon : body(field, indent)),
    }));
  const names = request.offers({ path, isKey: true, chain }).flatMap((offer) => {
    const { label, entry } = offer;
    if (!entry) return present.has(label) ? [] : [nameProposal(offer, escape(label) + colon, true)];
    const fields = Object.entries(entry.fields).map(([name, value]) => `\n${indent ?? ''}  ${name}: ${value}`);
    return canBreak && propertyOf(holder, entry.key)
      ? [nameProposal(offer, escape(`${dash}${entry.key}:${fields.join('')}`))]
      : [];
  });
  return [...keys, ...names];
}

function valueOffer(offer: Offer, { at }: Request, spot: Spot | undefined): Placed {
  const scalar = spot?.scalar;
  if (!scalar || spot.mapping || (!offer.whole && scalar.text !== CURSOR))
    return nameProposal(offer, escape(offer.label));
  const quotes = scalar.style === 'plain' ? 0 : 1;
  // The scalar is the mended copy's, in which the word has another length.
  const end = scalar.end - CURSOR.length + (at.end - at.start);
  const text = quotes ? offer.label : yamlString(offer.label);
  return { ...nameProposal(offer, escape(text)), at: span(scalar.start + quotes, end - quotes) };
}

/** In INI `false` would be text. */
function asPython(proposal: Proposal): Proposal {
  const label = proposal.label.replace(/^true$/, 'True').replace(/^false$/, 'False');
  return { ...proposal, label, snippet: escape(label) };
}

function iniProposals(request: Request): Proposal[] {
  const { source, guide, at, before, after } = request;
  const schema = variablesSchema(guide) ?? {};
  if (/^\s*\[[^:\]]+:$/.test(before)) return valueProposals({ enum: ['vars', 'children'] });
  const header = /^[ \t]*\[[^\]\n]*\]/m.exec(
    source.text.slice(Math.max(0, source.text.lastIndexOf('\n[', at.start)), at.start),
  );
  const path = /:(vars|children)\]$/.exec(header?.[0] ?? '')?.[1] ?? 'hosts';
  const isInQuotes = /\{[{%]|["']/.test(before.replace(/"[^"]*"|'[^']*'/g, ''));
  const isKey =
    path === 'vars' ? before.trim() === '' : path === 'hosts' && /^\s*[^\s;[].*\s$/.test(before) && !isInQuotes;
  const equals = isKey && !after.startsWith('=') ? '=' : '';
  const names = request
    .offers({ path, isKey, chain: [] })
    .filter(({ label }) => !isKey || !before.includes(`${label}=`))
    .map((offer) => nameProposal(offer, escape(offer.label) + equals, isKey));
  const valueOf = /(\w+)\s*=\s*$/.exec(before)?.[1];
  if (valueOf !== undefined) return [...valueProposals(propertyOf(schema, valueOf) ?? {}).map(asPython), ...names];
  const holder = isKey ? schema : /^\s*\[$/.test(before) ? guide.schema : {};
  const known = Object.entries(holder.properties ?? {})
    .filter(([name, field]) => !field.doNotSuggest && !before.includes(`${name}=`))
    .map(([name, field]) => ({
      ...keyProposal(name, field, holder),
      ...(!isKey && { detail: 'group' }),
      snippet: name + equals,
    }));
  return [...known, ...names];
}
