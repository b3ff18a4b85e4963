import type { Place } from '../../core';

/** A condition that the files leave open, with the answer that one rendering has taken. */
export interface Choice {
  readonly place: Place;
  readonly answer: boolean;
}

/** One way through a template. A question that is asked twice gets the same answer. */
export class Choices {
  readonly made: Map<string, Choice> = new Map();
  /** The arms that were taken by a choice. */
  readonly arms: Set<string> = new Set();

  constructor(
    /** The answer to all questions but those that are given another. */
    readonly usual: boolean,
    readonly given: ReadonlyMap<string, boolean> = new Map(),
  ) {}

  choose(question: string, place: Place, usual: boolean = this.usual): boolean {
    const choice = this.made.get(question) ?? { place, answer: this.given.get(question) ?? usual };
    this.made.set(question, choice);
    return choice.answer;
  }
}

export interface Variant<Result> {
  readonly choices: Choices;
  readonly result: Result;
}

/**
 * Renders each arm twice: with all other conditions true, and with all false. So the number of variants grows with
 * the conditions, and not with their combinations. Nothing if more than `most` are needed.
 */
export function variantsOf<Result>(render: (choices: Choices) => Result, most: number): Variant<Result>[] | undefined {
  const waiting = [new Choices(true)];
  const turned = new Set<string>();
  const variants: Variant<Result>[] = [];
  for (const choices of waiting) {
    if (waiting.length > most) return undefined;
    variants.push({ choices, result: render(choices) });
    if (variants.length === 1 && choices.made.size > 0) waiting.push(new Choices(false));
    for (const [question, { answer }] of choices.made) {
      const key = `${String(choices.usual)} ${question}`;
      if (turned.has(key)) continue;
      turned.add(key);
      waiting.push(new Choices(choices.usual, new Map([...choices.given, [question, !answer]])));
    }
  }
  return variants;
}
