import type { Place, Project } from '../../core';
import type { Report } from '../report';
import type { FieldSpecs } from './field-specs';
import { OPERATOR_GROUPS } from './kustomization';
import { hide, type Resource } from './resource';

/** What all the steps of one build share. */
export interface Build {
  readonly project: Project;
  readonly report: Report;
  readonly specs: FieldSpecs;
  /** The names of the `vars` that are declared. */
  readonly variables: Set<string>;
  /** The patches in files of ours, and whether each has been applied. */
  readonly patchUse: Map<Place, boolean>;
  /** What the build holds beyond the resources that we see. The operator's own manifests hold none of its kinds. */
  unseen: 'nothing' | 'operator' | 'anything';
  /** A schema of the user's own says how lists are merged. */
  hasOwnSchema: boolean;
  /** The work that is left before the build counts as too large. */
  budget: number;
}

/** Thrown when a build has used up its budget. */
export class TooLarge extends Error {}

export function spend(build: Build, amount: number): void {
  build.budget -= amount;
  if (build.budget < 0) throw new TooLarge();
}

export function addOperator(build: Build): void {
  if (build.unseen === 'nothing') build.unseen = 'operator';
}

/** Whether the build may hold a resource of an API group that we do not see. */
export const mayHoldUnseen = ({ unseen }: Build, group: string): boolean =>
  unseen === 'anything' || (unseen === 'operator' && !group.endsWith(OPERATOR_GROUPS));

/** For a step that we cannot follow, and that may add or change anything. */
export function loseTrack(build: Build, resources: readonly Resource[]): void {
  build.unseen = 'anything';
  resources.forEach(hide);
}
