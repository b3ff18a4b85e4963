import { groupBy, type Doubt, type Place, type Source } from '../../../core';
import { slice, span, type Span } from '../../../syntax';
import { bind } from '../binder/bind';
import { placeOf } from '../binder/passage';
import type { Reading } from './readings';
import { REASONS } from './reasons';
import { verdictOn, type Knowledge, type Verdict } from './verdicts';
import { wordsIn } from './words';

interface Judged {
  readonly at: Span;
  readonly verdict: Verdict;
}

export interface Occurrences {
  /** Those that are the group. */
  readonly places: Place[];
  readonly doubts: Doubt[];
}

/** Judges each place where the name stands as a word. One that nothing binds or rules out is a doubt. */
export function occurrencesOf(name: string, readings: readonly Reading[], knowledge: Knowledge): Occurrences {
  const found: Occurrences = { places: [], doubts: [] };
  const holding = readings.filter(({ source }) => source.text.includes(name));
  for (const [source, own] of groupBy(holding, (reading) => reading.source)) {
    const judged = own.flatMap((reading) => judge(name, reading, knowledge));
    const byPlace = [...groupBy(judged, ({ at }) => `${at.start} ${at.end}`).values()];
    for (const same of byPlace) add(found, name, source, same);
  }
  return found;
}

function judge(name: string, reading: Reading, knowledge: Knowledge): Judged[] {
  const judged = [...inStructure(name, reading, knowledge), ...inPassages(name, reading, knowledge)];
  if (reading.isUnderstood) return judged;
  // In a file that does not parse, only what is plainly the group is taken on trust.
  const bound = judged.filter(({ verdict }) => verdict === 'group');
  const starts = new Set(bound.map(({ at }) => at.start));
  const rest = wordsIn(reading.source.text, name).filter(({ start }) => !starts.has(start));
  return [...bound, ...rest.map((at) => ({ at, verdict: { reason: REASONS.unknownFile } }))];
}

function inStructure(name: string, { source, mentions }: Reading, { isAlsoHost }: Knowledge): Judged[] {
  const named = mentions.filter((mention) => mention.name === name);
  const hostStarts = new Set(named.filter(({ kind }) => kind === 'host').map(({ at }) => at.start));
  return named
    .filter(({ kind }) => kind === 'group')
    .flatMap(({ at }) => {
      const verdict = isAlsoHost && hostStarts.has(at.start) ? { reason: REASONS.host } : 'group';
      // The mention of a YAML key takes in its quotes.
      const words = wordsIn(slice(source.text, at), name).map((word) =>
        span(at.start + word.start, at.start + word.end),
      );
      return (words.length > 0 ? words : [at]).map((word) => ({ at: word, verdict }));
    });
}

function* inPassages(name: string, reading: Reading, knowledge: Knowledge): Generator<Judged> {
  for (const passage of reading.passages()) {
    for (const word of wordsIn(passage.text, name)) {
      yield { at: placeOf(passage, word), verdict: verdictOn(word, bind(passage), knowledge) };
    }
  }
}

/** One place has several verdicts where aliases use its text in several ways. */
function add(found: Occurrences, name: string, source: Source, same: readonly Judged[]): void {
  const [first] = same;
  if (!first || same.every(({ verdict }) => verdict === 'other')) return;
  const place = { source, at: span(first.at.start, first.at.end) };
  if (slice(source.text, place.at) !== name) {
    found.doubts.push({ ...place, reason: REASONS.escaped, isName: false });
  } else if (same.every(({ verdict }) => verdict === 'group')) {
    found.places.push(place);
  } else {
    const isShared = same.some(({ verdict }) => verdict === 'group');
    const doubt = same.map(({ verdict }) => verdict).find((verdict) => typeof verdict === 'object');
    found.doubts.push({ ...place, reason: isShared || !doubt ? REASONS.anchor : doubt.reason, isName: true });
  }
}
