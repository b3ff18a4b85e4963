import { maskSecrets, type Related } from '../../core';
import { lineText } from '../../syntax';
import type { Draft } from '../report';
import { INSTANCE_SYMPTOMS } from './instances';
import { JOB_SYMPTOMS } from './jobs';
import { OPERATOR_SYMPTOMS } from './operator';
import { RECEPTOR_SYMPTOMS } from './receptor';
import type { Subject, Symptom } from './symptom';

export interface Sighting {
  readonly symptom: Symptom;
  readonly found: readonly (string | undefined)[];
  /** The line that has it. */
  readonly line: string;
}

export const SYMPTOMS: readonly Symptom[] = [
  ...INSTANCE_SYMPTOMS,
  ...RECEPTOR_SYMPTOMS,
  ...JOB_SYMPTOMS,
  ...OPERATOR_SYMPTOMS,
];

export const ANYONE: Subject = { node: 'the node', group: 'the container group' };

/** Keeps a pattern with `.*` quick on a log without line breaks. */
const LONG_LINE = /^(.{2000}).+/gm;

/** The known symptoms in a text, in its order. A generic one counts only where there is no other. */
export function sightingsIn(whole: string): Sighting[] {
  const text = whole.replace(LONG_LINE, '$1');
  const all = SYMPTOMS.flatMap((symptom) => {
    const match = symptom.pattern.exec(text);
    const end = match ? match.index + match[0].trimEnd().length : 0;
    return match ? [{ symptom, found: match.slice(1), line: lineText(text, end), end }] : [];
  }).sort((a, b) => a.end - b.end);
  const kept = all.filter(({ symptom }) => !all.some((other) => other.symptom.refines?.includes(symptom.id)));
  const specific = kept.filter(({ symptom }) => !symptom.generic);
  if (specific.length > 0) return specific;
  const inner = kept.filter(({ symptom }) => symptom.id !== 'stream-ended');
  return inner.length > 0 ? inner : kept;
}

export function causeOf({ symptom, found }: Sighting, subject: Subject, places: readonly Related[] = []): Draft {
  const parts = found.map((part) => part && maskSecrets(part));
  const [cause, ...advice] = symptom.says(subject, parts);
  return { id: symptom.id, title: `${cause}.`, advice, places };
}

export const UNKNOWN_TEXT: Draft = {
  id: 'unknown-text',
  title: 'Meshwright does not know this text, and so does not guess at its cause.',
};
