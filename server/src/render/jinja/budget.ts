import { LIMITS } from '../../syntax';

/** Going through a value costs far less for each part than evaluating an expression does. */
const STEPS_PER_PART = 0.1;
const CHARACTERS_PER_STEP = 64;

export class PastLimit extends Error {}

const tooMuchText = (): PastLimit =>
  new PastLimit(`gives more than ${LIMITS.templateOutput.toLocaleString('en')} characters`);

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
    if (this.characters < 0) throw tooMuchText();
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
   * Pays for going through all of a value, and gives its length as text.
   * A list may hold one list many times, so the count stops when the budget does.
   */
  spendOn(datum: unknown, depth = 0): number {
    if (depth > LIMITS.nesting) throw new PastLimit(`nests a value more than ${LIMITS.nesting} levels deep`);
    const length = typeof datum === 'string' ? datum.length : 0;
    this.spendSteps(STEPS_PER_PART + length / CHARACTERS_PER_STEP);
    let characters = length;
    if (Array.isArray(datum) || datum instanceof Map) {
      for (const part of datum.values()) characters += 1 + this.spendOn(part, depth + 1);
    }
    if (characters > LIMITS.templateOutput) throw tooMuchText();
    return characters;
  }
}
