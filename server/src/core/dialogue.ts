import type { Answer, Question, Refused, Turn } from '../protocol';

/** A series of prompts. It is replayed for each answer, so the same answers must give the same prompts. */
export type Asking<T> = Generator<Question, T, Answer>;

export interface Option<T> {
  readonly label: string;
  readonly description?: string | undefined;
  readonly picked?: boolean;
  readonly value: T;
}

/** Says what is wrong with an answer, or gives nothing for a good one. */
export type Judge<T> = (answer: T) => string | undefined | false;

/** Replays a dialogue with the answers so far, and gives its next question or its result. */
export function converse<T extends object>(dialogue: Asking<T | Refused>, answers: readonly Answer[]): Turn<T> {
  let step = dialogue.next();
  for (const answer of answers) {
    if (step.done) break;
    step = dialogue.next(answer);
  }
  if (!step.done) return { question: step.value };
  return 'refusal' in step.value ? step.value : { result: step.value };
}

/** Marks each question of `asking` with the name of the field that it asks for. */
export function* about<T>(field: string, asking: Asking<T>): Asking<T> {
  let step = asking.next();
  while (!step.done) {
    const answer = yield { ...step.value, field };
    step = asking.next(answer);
  }
  return step.value;
}

export function* askText(prompt: string, judge: Judge<string>, value?: string): Asking<string> {
  let question: Question = { prompt, value };
  for (;;) {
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
  let problem: string | undefined;
  for (;;) {
    const answer = yield { prompt, choices: choicesOf(options), many: true, problem };
    const labels: readonly unknown[] = Array.isArray(answer) ? answer : [answer];
    const chosen = options.filter(({ label }) => labels.includes(label)).map(({ value }) => value);
    const verdict = judge?.(chosen);
    if (!verdict) return chosen;
    problem = verdict;
  }
}

export function* askPort(prompt: string, value = 27199): Asking<number> {
  return Number(yield* askText(prompt, judgePort, String(value)));
}

function judgePort(text: string): string | undefined {
  const isPort = /^[1-9]\d*$/.test(text) && Number(text) <= 65535;
  return isPort ? undefined : 'Give a port from 1 to 65535.';
}

const DNS_LABEL = '[a-z\\d](?:[a-z\\d-]{0,61}[a-z\\d])?';

export function judgeHostName(text: string): string | undefined {
  const isHostName = new RegExp(`^${DNS_LABEL}(?:\\.${DNS_LABEL})*$`, 'i').test(text) && text.length <= 250;
  const isLoopback = /^(?:localhost|127\.[\d.]+)$/i.test(text);
  if (isHostName && !isLoopback) return undefined;
  return 'Give a name that other machines can resolve: letters, digits, "-" and ".".';
}

export function judgeKubernetesName(text: string): string | undefined {
  const isLabel = new RegExp(`^${DNS_LABEL}$`).test(text);
  return isLabel ? undefined : 'Use up to 63 lower-case letters, digits and inner "-".';
}
