import {
  groupBy,
  placeKey,
  renderingOf,
  series,
  uniqueBy,
  type Document,
  type Found,
  type Place,
  type Project,
  type Rendering,
} from '../../core';

const MOST_NAMED = 3;

const keyOf = ({ rule, source, finding }: Found): string => `${rule.id} ${placeKey({ source, at: finding.at })}`;

/** A document, with what its rules have found. */
export interface Checked {
  readonly document: Document;
  readonly found: readonly Found[];
}

/**
 * Keeps the findings that do not rest on a guess. Arms that we took together may never go together, so a finding
 * stands only if its text has it whichever way the rest of the template goes.
 */
export function provenAmong(project: Project, all: readonly Checked[]): Found[] {
  const guessed = all.filter(({ document }) => renderingOf(document.source)?.arms);
  const certain = all.filter(({ document }) => !renderingOf(document.source)?.arms);
  const byHost = groupBy(guessed, ({ document }) => {
    const rendering = renderingOf(document.source);
    return `${rendering?.scope ?? ''} ${rendering?.name ?? ''}`;
  });
  return [...certain.flatMap(({ found }) => found), ...[...byHost.values()].flatMap((own) => provenIn(project, own))];
}

/** One way that a template may go. */
interface Variant {
  readonly rendering: Rendering | undefined;
  readonly found: readonly Found[];
  readonly keys: ReadonlySet<string>;
  /** A text that does not parse hides its other faults, so it speaks against none. */
  readonly isParsed: boolean;
}

const hasPiece = ({ rendering }: Variant, { source, at }: Place): boolean =>
  rendering?.pieces.some(({ from }) => from.source === source && from.at.start === at.start) ?? false;

/** The whole stretch of the template, or the value, that a finding starts in. */
function stretchOf({ source, finding }: Found): Place {
  let place: Place = { source, at: finding.at };
  while (place.source.embedding)
    place = { source: place.source.embedding.host, at: place.source.embedding.toHost(place.at) };
  return place.source.rendering?.pieces.find(({ end }) => end > place.at.start)?.from ?? place;
}

function provenIn(project: Project, checked: readonly Checked[]): Found[] {
  const byRendering = groupBy(checked, ({ document }) => renderingOf(document.source));
  const variants = [...byRendering].map(([rendering, own]): Variant => {
    const found = own.flatMap((each) => each.found);
    const gaps = own.flatMap(({ document }) => [...document.gaps(project)]);
    return {
      rendering,
      found,
      keys: new Set(found.map(keyOf)),
      isParsed: !gaps.some(({ cause }) => cause === 'syntax'),
    };
  });

  function isProven(found: Found, { rendering, isParsed }: Variant): boolean {
    const key = keyOf(found);
    const against = variants.filter((other) => other.isParsed && !other.keys.has(key));
    const stretch = stretchOf(found);
    if (!against.some((other) => hasPiece(other, stretch))) return true;
    // A parser may stop on the line before or after the arm that is at fault.
    const arms = isParsed ? [] : [...(rendering?.arms ?? [])];
    return arms.some((arm) => !against.some((other) => other.rendering?.arms?.has(arm)));
  }
  return variants.flatMap((variant) => variant.found.filter((each) => isProven(each, variant)));
}

/** Gives a finding that several hosts or overlays share once, with their names. */
export function withoutRepeatedRenderings(all: readonly Found[]): Found[] {
  return [...groupBy(all, keyOf).values()].flatMap((repeats) => {
    // What holds for a template by itself holds for each host, and needs no name.
    const first = repeats.find(({ source }) => renderingOf(source)?.name === undefined) ?? repeats[0];
    const rendering = first && renderingOf(first.source);
    // One document may have several findings of one rule at one place.
    const own = repeats.filter(({ source }) => source === first?.source);
    if (rendering?.name === undefined) return own;

    const names = uniqueBy(
      repeats.flatMap(({ source }) => renderingOf(source)?.name ?? []),
      (name) => name,
    );
    const label = `${rendering.kind === 'template' ? 'For' : 'In'} ${series(names, 'and', MOST_NAMED)}: `;
    return own.map((found) => ({ ...found, label }));
  });
}
