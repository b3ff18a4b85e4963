import type { Answer, Question, Turn } from '../../server/src/protocol';
import { ask, choose, chooseMany, Refusal } from './ui';

/** Puts the server's questions to the user. */
export class Dialogue<T> {
  private readonly past: { question: Question; answer: Answer }[] = [];

  constructor(
    private readonly title: string,
    private readonly next: (answers: readonly Answer[]) => Promise<Turn<T>>,
  ) {}

  async result(): Promise<T> {
    for (;;) {
      const turn = await this.next(this.past.map(({ answer }) => answer));
      if ('result' in turn) return turn.result;
      if ('refusal' in turn) throw new Refusal(turn.refusal);
      await this.put(turn.question);
    }
  }

  /** Asks again for a field that was refused, with the reason beside it. False if none of them was asked for. */
  async revisit(reasons: ReadonlyMap<string, string>): Promise<boolean> {
    const index = this.past.findIndex(({ question: { field = '' } }) => reasons.has(field));
    const [first] = index < 0 ? [] : this.past.splice(index);
    if (!first) return false;
    const { question, answer } = first;
    const choices = question.choices?.map((choice) => ({ ...choice, picked: [answer].flat().includes(choice.label) }));
    await this.put({
      ...question,
      choices,
      value: String(answer),
      problem: `AWX refused this: ${reasons.get(question.field ?? '') ?? ''}`,
    });
    return true;
  }

  private async put(question: Question): Promise<void> {
    const { prompt, choices, many, value, problem } = question;
    const title = problem && choices ? `${this.title}. ${problem}` : this.title;
    const answer = !choices
      ? await ask({ title, prompt, value }, problem)
      : many
        ? (await chooseMany(title, choices, prompt)).map(({ label }) => label)
        : (await choose(title, choices, prompt)).label;
    this.past.push({ question, answer });
  }
}
