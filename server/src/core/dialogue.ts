import type { Answer, Question, Refused, Turn } from '../protocol';

/** A series of prompts. It must ask the same again when it is given the same answers. */
export type Asking<T> = Generator<Question, T, Answer>;

export interface Option<T> {
  readonly label: string;
  readonly description?: string | undefined;
  readonly picked?: boolean;
  readonly value: T;
}

export type Judge<T> = (answer: T) => string | undefined | false;

export function converse<T extends object>(dialogue: Asking<T | Refused>, answers: readonly Answer[]): Turn<T> {
  let step = dialogue.next();
  for (const answer of answers) if (!step.done) step = dialogue.next(answer);
  if (!step.done) return { question: step.value };
  return 'refusal' in step.value ? step.value : { result: step.value };
}

export function* about<T>(field: string, asking: Asking<T>): Asking<T> {
  let step = asking.next();
  while (!step.done) step = asking.next(yield { ...step.value, field });
  return step.value;
}

export function* askText(prompt: string, judge: Judge<string>, value?: string): Asking<string> {
  for (let question: Question = { prompt, value }; ;) {
    const answer = String(yield question).trim();
    const problem = judge(answer);
    if (!problem) return answer;
    question = { prompt, value: answer, problem };
  }
}

const choicesOf = <T>(options: readonly Option<T>[]): Question['choices'] =>
  options.map(({ value, ...choice }) => choice);

export function* askOne<T>(prompt: string, options: readonly Option<T>[]): Asking<T> {
  for (;;) {
    const answer = yield { prompt, choices: choicesOf(options) };
    const chosen = options.find(({ label }) => label === answer);
    if (chosen) return chosen.value;
  }
}

export function* askMany<T>(prompt: string, options: readonly Option<T>[], judge?: Judge<readonly T[]>): Asking<T[]> {
  for (let problem: string | undefined; ;) {
    const answer = [yield { prompt, choices: choicesOf(options), many: true, problem }].flat();
    const chosen = options.filter(({ label }) => answer.includes(label)).map(({ value }) => value);
    const verdict = judge?.(chosen);
    if (!verdict) return chosen;
    problem = verdict;
  }
}

export function* askPort(prompt: string, value = 27199): Asking<number> {
  const judge = (text: string): string | false =>
    !(/^[1-9]\d*$/.test(text) && Number(text) < 65536) && 'Give a port from 1 to 65535.';
  return Number(yield* askText(prompt, judge, String(value)));
}

const LABEL = '[a-z\\d](?:[a-z\\d-]{0,61}[a-z\\d])?';

export const judgeHostName: Judge<string> = (text) =>
  !(
    new RegExp(`^${LABEL}(?:\\.${LABEL})*$`, 'i').test(text) &&
    text.length <= 250 &&
    !/^(?:localhost|127\.[\d.]+)$/i.test(text)
  ) && 'Give a name that other machines can resolve: letters, digits, "-" and ".".';

export const judgeKubernetesName: Judge<string> = (text) =>
  !new RegExp(`^${LABEL}$`).test(text) && 'Use up to 63 lower-case letters, digits and inner "-".';
