import {
  isInYamlComment,
  lineEnd,
  lineStart,
  nodesAt,
  scalarAt,
  span,
  type Node,
  type Span,
  type YamlFile,
} from '../syntax';
import { applyEdits } from './edits';
import type { SchemaFault } from './schema/validate';
import { cached, templatedYamlOf, type Source, type TextEdit } from './source';

/** What a web page or a word processor put in place of plain text. The edit gives the plain text back. */
export interface Lookalike extends TextEdit {
  /** As a message names it: `a no-break space (U+00A0)`. */
  readonly name: string;
}

const KINDS = [
  { pattern: /[\u00a0\u2007\u202f]/g, name: 'a no-break space', plain: ' ' },
  { pattern: /[\u2002-\u2006\u2008-\u200a\u3000]/g, name: 'a typographic space', plain: ' ' },
  { pattern: /[\u200b\u2060\ufeff]/g, name: 'a zero-width space', plain: '' },
  { pattern: /\u2013/g, name: 'an en dash', plain: '-' },
  { pattern: /[\u2010-\u2012\u2014\u2212]/g, name: 'a typographic dash', plain: '-' },
  { pattern: /[\u201c\u201d]/g, name: 'a curly quote', plain: '"' },
  { pattern: /[\u2018\u2019]/g, name: 'a curly quote', plain: "'" },
];

const FENCE = /^```\w*[ \t]*$/gm;

const codePointOf = (character: string): string =>
  `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

/** The characters of a text that only look like plain ones, in no order. `offset` is where the text starts. */
export function lookalikeCharacters(text: string, offset = 0): Lookalike[] {
  return KINDS.flatMap(({ pattern, name, plain }) =>
    [...text.matchAll(pattern)].map(({ 0: character, index }) => ({
      at: span(offset + index, offset + index + 1),
      text: plain,
      name: `${name} (${codePointOf(character)})`,
    })),
  );
}

/** Those outside comments and quoted strings, where anyone may write what they like. */
const lookalikesIn = cached((source: Source): Lookalike[] => {
  const { text } = source;
  const fences = [...text.matchAll(FENCE)].map(({ 0: line, index }) => ({
    at: span(index, index + line.length),
    text: '',
    name: 'the fence of a Markdown code block',
  }));
  const characters = lookalikeCharacters(text);
  const unprotected = characters.filter(({ at }) => !isFreeText(templatedYamlOf(source), at.start));
  return [...fences, ...unprotected].sort((a, b) => a.at.start - b.at.start);
});

function isFreeText(yaml: YamlFile, offset: number): boolean {
  const scalar = scalarAt(yaml, offset);
  return scalar ? scalar.style !== 'plain' : isInYamlComment(yaml, offset);
}

/** The text as it looked on the page, if that differs. It serves to recognise a file, which is still checked as it is. */
export const asItLooks: (source: Source) => Source | undefined = cached((source) => {
  const lookalikes = lookalikesIn(source);
  return lookalikes.length === 0 ? undefined : { ...source, text: applyEdits(source.text, lookalikes) };
});

/**
 * All of a document's lookalikes, with those that change its keys or its structure first. Nothing if they all lie in
 * values, which may hold any text.
 */
export const pasteDamageIn: (source: Source) => readonly Lookalike[] = cached((source) => {
  const plain = asItLooks(source);
  if (!plain) return [];
  const asWritten = templatedYamlOf(source);
  const asMeant = templatedYamlOf(plain);
  const harmful: Lookalike[] = [];
  const harmless: Lookalike[] = [];
  let shift = 0;
  for (const lookalike of lookalikesIn(source)) {
    const { at, text } = lookalike;
    const isHarmless =
      isBesideItsKey(asWritten, at.start) || (isInValue(asWritten, at.start) && staysValue(asMeant, at.start + shift));
    if (isHarmless) harmless.push(lookalike);
    else harmful.push(lookalike);
    shift += text.length - (at.end - at.start);
  }
  return harmful.length === 0 ? [] : [...harmful, ...harmless];
});

/**
 * The same, but only if one of them lies where the document is known to be at fault, and with that one first. This
 * spares a working file whose free text would only turn into structure if it were retyped.
 */
export function pasteDamageAt(source: Source, faultyParts: readonly Span[]): readonly Lookalike[] {
  if (faultyParts.length === 0) return [];
  const damage = pasteDamageIn(source);
  const culprit = damage.find(({ at }) => faultyParts.some(({ start, end }) => start <= at.start && at.start < end));
  return culprit ? [culprit, ...damage.filter((other) => other !== culprit)] : [];
}

/** The keys that a schema does not know, and the values that have the wrong shape. */
export function placesOfFaults(faults: readonly SchemaFault[]): Span[] {
  return faults.flatMap((fault) => {
    if (fault.type === 'unknown-key') return fault.entry.key.node ?? [];
    return fault.type === 'wrong-type' ? (fault.site.value.node ?? []) : [];
  });
}

/** No list or mapping can start after `key: ` on the same line, so whatever stands there was meant as text. */
function isBesideItsKey(yaml: YamlFile, offset: number): boolean {
  const scalar = scalarAt(yaml, offset);
  const parent = scalar && parentOf(yaml, scalar);
  if (parent?.kind !== 'mapping' || parent.flow) return false;
  const pair = parent.pairs.find(({ value }) => value === scalar);
  return pair !== undefined && offset < lineEnd(yaml.text, pair.key.start);
}

function isInValue(yaml: YamlFile, offset: number): boolean {
  const scalar = scalarAt(yaml, offset);
  const parent = scalar && parentOf(yaml, scalar);
  if (parent?.kind === 'mapping') return parent.pairs.some(({ value }) => value === scalar);
  return parent !== undefined;
}

/** A value as written is structure as meant if it holds a key, or if it starts its line, as an indent or a dash does. */
function staysValue(asMeant: YamlFile, offset: number): boolean {
  const { text } = asMeant;
  if (isInValue(asMeant, offset)) return true;
  const before = text.slice(lineStart(text, offset), offset);
  return before.trim() !== '' && !scalarAt(asMeant, offset) && !before.endsWith(':');
}

function parentOf({ documents }: YamlFile, { start }: Span): Node | undefined {
  const root = documents.findLast((document) => document.start <= start)?.root;
  return root && nodesAt(root, start).at(-2);
}
