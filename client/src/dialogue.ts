import type { Answer, Question, Turn } from '../../server/src/protocol';
import { ask, choose, chooseMany, Refusal } from './ui';

async function answerTo({ prompt, choices, many, value, problem }: Question, title: string): Promise<Answer> {
  const text = problem ? `${problem} ${prompt}` : prompt;
  if (!choices) return ask({ title, prompt: text, value, validateInput: undefined });
  return many
    ? (await chooseMany(title, choices, text)).map(({ label }) => label)
    : (await choose(title, choices, text)).label;
}

/** Puts the server's questions to the user until it has a result. */
export async function converse<T>(title: string, next: (answers: readonly Answer[]) => Promise<Turn<T>>): Promise<T> {
  for (const answers: Answer[] = []; ;) {
    const turn = await next(answers);
    if ('result' in turn) return turn.result;
    if ('refusal' in turn) throw new Refusal(turn.refusal);
    answers.push(await answerTo(turn.question, title));
  }
}
