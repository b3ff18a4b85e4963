import { CURSOR, inFile, propertyOf, yamlString, type Offer, type Schema } from '../../core';
import { columnOf, parseYaml, span, textOf, type Mapping } from '../../syntax';
import { locateScalar, schemaAt, type LocatedScalar } from '../schema-path';
import { escape, keyProposal, nameProposal, snippetAfterKey, valueProposals, type Proposal } from './proposals';
import type { CompletionRequest } from './request';

/** The cursor's place in a copy of the text, in which the half-typed line was made valid YAML. */
interface Position {
  readonly located: LocatedScalar | undefined;
  /** The schema of the value at the cursor or, for a key, of its mapping. */
  readonly schema: Schema | undefined;
  /** The word is all that its line holds, but for dashes and a comment. The copy has a colon after it. */
  readonly isAloneOnLine: boolean;
  /** The word begins a new item of a list, and its dash is still to be written. */
  readonly lacksDash: boolean;
}

/** How a proposed key is written at the cursor. */
interface KeyLayout {
  readonly dash: string;
  /** The key's own indent. It is absent where the proposal must stay on one line. */
  readonly indent: string | undefined;
  /** It is empty where the line has a colon or a closing quote already. */
  readonly colon: string;
}

export function yamlProposals(request: CompletionRequest): Proposal[] {
  const position = positionOf(request);
  const { located, schema } = position;
  if (!located?.mapping || located.scalar.text !== CURSOR) return proposalsForValue(request, position);

  // In a list of plain values, the word looks like a key only because the copy has a colon.
  const mappingSchema = schema?.items ?? schema;
  const isListItem = typeof located.path.at(-1) === 'number';
  if (isListItem && !mappingSchema?.properties) return proposalsForValue(request, position);
  return proposalsForKey(request, position, located.mapping, mappingSchema ?? {});
}

function positionOf(request: CompletionRequest): Position {
  const { guide, before, after } = request;
  const isAloneOnLine = /^\s*(?:- +)*$/.test(before) && /^\s*(?:#.*)?$/.test(after);
  const asWritten = locateInCopy(request, '', isAloneOnLine ? ':' : '');
  // Below a list, a new item may be begun without its dash.
  const lacksDash = !asWritten && isAloneOnLine && before.trim() === '';
  const located = lacksDash ? locateInCopy(request, '- ', ':') : asWritten;
  const schema = located?.scalar.text === CURSOR ? schemaAt(guide, located.path, located) : undefined;
  return { located, schema, isAloneOnLine, lacksDash };
}

/** Parses a copy of the text that has `CURSOR` in place of the word, and finds it there. */
function locateInCopy(
  { source, guide, word }: CompletionRequest,
  prefix: string,
  suffix: string,
): LocatedScalar | undefined {
  const copy = source.text.slice(0, word.start) + prefix + CURSOR + suffix + source.text.slice(word.end);
  const yaml = parseYaml(copy, { templates: guide.templates });
  return locateScalar(yaml, word.start + prefix.length + 1, guide.rootStart);
}

function dottedPath(located: LocatedScalar | undefined): string {
  return located?.path.filter((step) => typeof step === 'string').join('.') ?? '';
}

function proposalsForValue(request: CompletionRequest, position: Position): Proposal[] {
  const { located, schema, isAloneOnLine, lacksDash } = position;
  // The word is a value after all, so the format must see it without the added colon.
  const asValue = isAloneOnLine && !lacksDash ? locateInCopy(request, '', '') : located;
  const names = request
    .offers({ path: dottedPath(located), isKey: false, chain: asValue?.chain ?? [] })
    .filter(({ entry }) => !entry)
    .map((offer) => nameAsValue(offer, request, located));
  return schema ? [...names, ...valueProposals(schema)] : names;
}

function nameAsValue(offer: Offer, { word }: CompletionRequest, located: LocatedScalar | undefined): Proposal {
  const scalar = located?.mapping ? undefined : located?.scalar;
  const replacesWholeValue = scalar !== undefined && (offer.whole === true || scalar.text === CURSOR);
  if (!replacesWholeValue) return nameProposal(offer, escape(offer.label));

  // The scalar belongs to the copy, in which the word has another length.
  const end = scalar.end - CURSOR.length + (word.end - word.start);
  if (scalar.style === 'plain') {
    return { ...nameProposal(offer, escape(yamlString(offer.label))), replaces: span(scalar.start, end) };
  }
  return { ...nameProposal(offer, escape(offer.label)), replaces: span(scalar.start + 1, end - 1) };
}

function proposalsForKey(request: CompletionRequest, position: Position, mapping: Mapping, schema: Schema): Proposal[] {
  const { located } = position;
  const layout = keyLayoutOf(request, position, mapping);
  const writtenKeys = mapping.pairs.map(({ key }) => textOf(key));
  const present = new Set(request.guide.foldsCase ? writtenKeys.map((key) => key?.toLowerCase()) : writtenKeys);

  const proposals: Proposal[] = [];
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    if (field.doNotSuggest || present.has(name)) continue;
    const afterKey = layout.indent === undefined ? layout.colon : snippetAfterKey(field, layout.indent);
    proposals.push({ ...keyProposal(name, field, schema), snippet: layout.dash + escape(name) + afterKey });
  }
  for (const offer of request.offers({ path: dottedPath(located), isKey: true, chain: located?.chain ?? [] })) {
    if (offer.entry) {
      const snippet = entrySnippet(offer.entry, layout);
      if (snippet && propertyOf(schema, offer.entry.key)) proposals.push(nameProposal(offer, snippet));
    } else if (!present.has(offer.label)) {
      proposals.push(nameProposal(offer, escape(offer.label) + layout.colon, true));
    }
  }
  return proposals;
}

function keyLayoutOf({ source, word, after }: CompletionRequest, position: Position, mapping: Mapping): KeyLayout {
  const colon = /^["']?\s*:|^["']/.test(after) ? '' : ': ';
  // Of the strings that may hold a document, only a `|` block can take new lines.
  const host = source.embedding?.node;
  const takesNewLines = host?.kind !== 'scalar' || host.style === 'literal';
  if (!position.isAloneOnLine || mapping.flow || !takesNewLines) return { dash: '', indent: undefined, colon };

  const dash = position.lacksDash || position.schema?.items ? '- ' : '';
  const place = inFile({ source, at: word });
  return { dash, indent: ' '.repeat(columnOf(place.source.text, place.at.start) + dash.length), colon };
}

/** A whole entry takes several lines, so this gives nothing where a proposal must stay on one. */
function entrySnippet({ key, fields }: NonNullable<Offer['entry']>, { dash, indent }: KeyLayout): string | undefined {
  if (indent === undefined) return undefined;
  const lines = Object.entries(fields).map(([name, value]) => `\n${indent}  ${name}: ${value}`);
  return escape(`${dash}${key}:${lines.join('')}`);
}
