import { CURSOR, inFile, uniqueBy, type Guide, type Offer, type Place, type Project, type Slot } from '../../core';
import { lineEnd, lineStart, slice, span, type Span } from '../../syntax';
import { guidedCursorsAt, type Cursor } from '../cursor';
import { iniProposals } from './ini';
import type { Proposal } from './proposals';
import type { CompletionRequest } from './request';
import { yamlProposals } from './yaml';

/** A proposal, with the place in the file that its snippet replaces. */
export interface Completion extends Omit<Proposal, 'replaces'>, Place {}

export interface Completions {
  readonly items: readonly Completion[];
  /** There were too many names, so only those that fit the typed text are here. */
  readonly isPartial: boolean;
}

const MAX_NAMES = 200;

/** The proposals of the innermost document at an offset that has any. */
export function complete(project: Project, path: string, offset: number): Completions {
  let isPartial = false;
  for (const cursor of guidedCursorsAt(project, path, offset)) {
    if (!cursor.guide) continue;
    const found = completeAt(cursor, cursor.guide);
    isPartial ||= found.isPartial;
    if (found.items.length > 0) return { isPartial, items: found.items };
  }
  return { isPartial, items: [] };
}

function completeAt({ source, offset }: Cursor, guide: Guide): Completions {
  const { text } = source;
  const word = wordAt(text, offset);
  const before = text.slice(lineStart(text, word.start), word.start);
  const after = text.slice(word.end, lineEnd(text, word.end));
  const isInComment = /(?:^|\s)#/.test(before);
  if (isInComment) return { isPartial: false, items: [] };

  let isPartial = false;
  const offers: CompletionRequest['offers'] = (slot) => {
    const all = offersFor(guide, { ...slot, before, after }, slice(text, word));
    if (all.length <= MAX_NAMES) return all;
    isPartial = true;
    const typed = text.slice(word.start, offset).toLowerCase();
    return all.filter(({ label }) => label.toLowerCase().includes(typed)).slice(0, MAX_NAMES);
  };
  const request = { source, guide, word, before, after, offers };
  const proposals = guide.ini ? iniProposals(request) : yamlProposals(request);
  const items = uniqueBy(proposals, ({ label }) => label).map(({ replaces = word, ...proposal }) => ({
    ...proposal,
    ...inFile({ source, at: replaces }),
  }));
  return { isPartial, items };
}

/** The format's offers, without any name that only the half-typed word itself defines. */
function offersFor(guide: Guide, slot: Slot, word: string): Offer[] {
  const byLabel = new Map<string, Offer>();
  for (const offer of guide.offers?.(slot) ?? []) byLabel.set(offer.label, offer);
  const mayDefineName = slot.isKey || guide.ini;
  if (mayDefineName) byLabel.delete(word);
  return [...byLabel.values()].filter(({ label }) => !label.includes(CURSOR));
}

/** What a word may hold before and after the cursor. In a Jinja expression a dot ends a name. */
const PLAIN_WORD = { before: /(?:[\w./][\w./-]*)?$/, after: /^[\w./-]*/ };
const JINJA_NAME = { before: /\w*$/, after: /^\w*/ };

function wordAt(text: string, offset: number): Span {
  const lineBefore = text.slice(Math.max(lineStart(text, offset), offset - 200), offset);
  const lineAfter = text.slice(offset, lineEnd(text, offset));
  const isInJinjaTag = /\{[{%](?:(?![}%]\}).)*$/.test(lineBefore);
  // In `hostvars['hop1.example.com']` the dots are part of the host's name.
  const isInQuotedKey = /\[['"][\w.-]*$/.test(lineBefore);
  const patterns = isInJinjaTag && !isInQuotedKey ? JINJA_NAME : PLAIN_WORD;
  const before = patterns.before.exec(lineBefore)?.[0] ?? '';
  const after = patterns.after.exec(lineAfter)?.[0] ?? '';
  return span(offset - before.length, offset + after.length);
}
