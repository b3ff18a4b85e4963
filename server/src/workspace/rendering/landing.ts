import { groupBy, placeKey, renderingOf, series, uniqueBy, type Document, type Found, type Project } from '../../core';

const MOST_NAMED = 3;

const keyOf = ({ rule, source, finding }: Found): string => `${rule.id} ${placeKey({ source, at: finding.at })}`;

/** A document, with what its rules have found. */
export interface Checked {
  readonly document: Document;
  readonly found: readonly Found[];
}

/**
 * Keeps the findings that do not rest on a guess. Arms that we took together may never go together, so a finding
 * stands only if some arm has it whichever way the rest of the template goes.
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
  readonly arms: ReadonlySet<string>;
  readonly found: readonly Found[];
  readonly keys: ReadonlySet<string>;
  /** A text that does not parse hides its other faults, so it speaks against none. */
  readonly isParsed: boolean;
}

function provenIn(project: Project, checked: readonly Checked[]): Found[] {
  const byArms = groupBy(checked, ({ document }) => renderingOf(document.source)?.arms);
  const variants = [...byArms].map(([arms = new Set<string>(), own]): Variant => {
    const found = own.flatMap((each) => each.found);
    const gaps = own.flatMap(({ document }) => [...document.gaps(project)]);
    return { arms, found, keys: new Set(found.map(keyOf)), isParsed: !gaps.some(({ cause }) => cause === 'syntax') };
  });
  const alwaysHas = (arm: string, key: string): boolean =>
    variants.every(({ arms, keys, isParsed }) => !arms.has(arm) || keys.has(key) || !isParsed);
  return variants.flatMap(({ arms, found }) =>
    found.filter((each) => [...arms].some((arm) => alwaysHas(arm, keyOf(each)))),
  );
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
