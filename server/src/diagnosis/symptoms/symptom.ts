import { type Concern, type NodeFacts, type Place } from '../../core';
import { type FileError } from '../files';

/** Who a text is about, as far as is known. */
export interface Subject {
  /** A host name, or `the node`. */
  readonly node: string;
  /** `the container group "x"`, or `the container group`. */
  readonly group: string;
}

/** A text that AWX, receptor or Kubernetes prints, and what it means. */
export interface Symptom {
  readonly id: string;
  readonly pattern: RegExp;
  /** It has many causes, and counts only where no other symptom is found. */
  readonly generic?: boolean;
  /** The symptoms that it says more than. */
  readonly refines?: readonly string[];
  /** The cause, then what to do. `found` holds the pattern's groups. */
  says(subject: Subject, found: readonly (string | undefined)[]): readonly [cause: string, ...advice: string[]];
  /** What our own rules that find it in a file are about. With `any`, each error there may be its cause. */
  readonly concerns?: readonly Concern[] | 'any';
  /** Otherwise the setting to look at, in a node's file or in a pod spec. */
  setting?(facts: NodeFacts): Place | undefined;
  readonly podField?: readonly string[];
}

export function showsSymptom({ concern }: Pick<FileError, 'concern'>, { concerns = [] }: Symptom): boolean {
  return concerns === 'any' || (concern !== undefined && concerns.includes(concern));
}

export const NEW_BUNDLE = "Download the node's install bundle again, and run it: AWX never updates a node's own files.";
