import type { Definition } from './exports';

/** Jinja's `trim_blocks` and `lstrip_blocks`. */
export interface Spacing {
  readonly trimsBlocks: boolean;
  readonly stripsIndents: boolean;
}

export const ANSIBLE_SPACING: Spacing = { trimsBlocks: true, stripsIndents: false };

/** The few words that an unknown value can be, going by the rest of its line. A fault must hold for each of them. */
export type Guesses = (restOfLine: string) => readonly string[];

/** The definition that wins. Nothing where no file sets the name, and `unknown` where one that we cannot follow may. */
export type VariableLookup = (name: string) => Definition | 'unknown' | undefined;

/** A host of an inventory, as a template sees it. */
export interface TemplateHost {
  readonly name: string;
  /** Nothing where a playbook may add to them. */
  readonly groupNames: () => readonly string[] | undefined;
  readonly variable: VariableLookup;
}

export interface TemplateInventory {
  /** Two scopes are two meshes. */
  readonly scope: string;
  /** The hosts of each group. Nothing where a playbook may add to them. */
  readonly groups: () => ReadonlyMap<string, readonly string[]> | undefined;
  /** A host with the variables that `hostvars` gives it, which lack those of the play and the role. */
  readonly host: (name: string) => TemplateHost | undefined;
}

/** One host that a task renders a template for, unless one of the conditions is false there. */
export interface TemplateRun {
  readonly host: TemplateHost;
  readonly inventory: TemplateInventory;
  readonly conditions: readonly string[];
}

/** A task that renders a template. */
export interface TemplateUse {
  /** Nothing where an option that sets it is not known. */
  readonly spacing: Spacing | undefined;
  /** Empty where the files do not say which hosts it runs on. */
  readonly runs: readonly TemplateRun[];
}
