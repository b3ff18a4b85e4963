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

  /** Asks again for a field that AWX refused, with the reason beside it. Gives false if no such field was asked for. */
  async revisit(reasons: ReadonlyMap<string, string>): Promise<boolean> {
    const index = this.past.findIndex(({ question }) => reasons.has(question.field ?? ''));
    const refused = this.past[index];
    if (!refused) return false;
    // Later questions may depend on this answer, so their answers are forgotten too.
    this.past.splice(index);
    const { question, answer } = refused;
    const chosen = typeof answer === 'string' ? [answer] : answer;
    await this.put({
      ...question,
      choices: question.choices?.map((choice) => ({ ...choice, picked: chosen.includes(choice.label) })),
      value: String(answer),
      problem: `AWX refused this: ${reasons.get(question.field ?? '') ?? ''}`,
    });
    return true;
  }

  private async put(question: Question): Promise<void> {
    const answer = await this.answerTo(question);
    this.past.push({ question, answer });
  }

  private async answerTo({ prompt, choices, many, value, problem }: Question): Promise<Answer> {
    if (!choices) return ask({ title: this.title, prompt, value }, problem);
    // A list of choices has no other place to show a problem.
    const title = problem ? `${this.title}. ${problem}` : this.title;
    if (many) return (await chooseMany(title, choices, prompt)).map(({ label }) => label);
    return (await choose(title, choices, prompt)).label;
  }
}
