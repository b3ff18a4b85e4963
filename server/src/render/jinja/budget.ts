import { LIMITS } from '../../syntax';

const CHARACTERS_PER_STEP = 4;

export class PastLimit extends Error {}

/** What is left for all the renderings of one template. */
export class Budget {
  private steps: number = LIMITS.templateSteps;
  private characters: number = LIMITS.templateOutput;
  private depth = 0;

  /** One step is one expression, or one item that a loop or a filter goes through. */
  spendSteps(steps: number): void {
    this.steps -= steps;
    if (this.steps < 0) throw new PastLimit(`takes more than ${LIMITS.templateSteps.toLocaleString('en')} steps`);
  }

  spendCharacters(characters: number): void {
    this.characters -= characters;
    if (this.characters >= 0) return;
    throw new PastLimit(`gives more than ${LIMITS.templateOutput.toLocaleString('en')} characters`);
  }

  /** Macros, includes and variables may call themselves. */
  nested<T>(compute: () => T): T {
    if (this.depth >= LIMITS.templateCalls) throw new PastLimit(`nests more than ${LIMITS.templateCalls} calls`);
    this.depth++;
    try {
      return compute();
    } finally {
      this.depth--;
    }
  }

  /**
   * Pays for going through all of a value. A list may hold one list many times, so the count stops when the budget does.
   */
  spendOn(datum: unknown, depth = 0): void {
    if (depth > LIMITS.nesting) throw new PastLimit(`nests a value more than ${LIMITS.nesting} levels deep`);
    this.spendSteps(typeof datum === 'string' ? 1 + datum.length / CHARACTERS_PER_STEP : 1);
    if (!Array.isArray(datum) && !(datum instanceof Map)) return;
    for (const part of datum.values()) this.spendOn(part, depth + 1);
  }
}
