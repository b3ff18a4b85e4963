import {
  cached,
  gather,
  groupBy,
  type Definition,
  type EncodedModel,
  type Fault,
  type SchemaFault,
  type Source,
  type YamlModel,
} from '../../core';
import type { Span, Value } from '../../syntax';

/** One `name=value`. Its place is the name's. */
export interface Assignment extends Definition {
  readonly value: Value;
  /** INI only: the kind of line, which decides how the value is quoted. */
  readonly line?: 'host' | 'vars';
}

export interface HostsStep {
  readonly type: 'hosts';
  readonly group: string;
  /** As written, and what it expands to. */
  readonly pattern: string;
  readonly names: readonly string[];
  readonly port: number | undefined;
  readonly at: Span;
  readonly variables: readonly Assignment[];
}

/** What a file tells Ansible, in order. INI and YAML come down to the same steps. */
export type Step =
  | HostsStep
  /** A `:vars` header creates its group, but does not declare it. */
  | { readonly type: 'group'; readonly name: string; readonly at: Span; readonly declares: boolean }
  | { readonly type: 'child'; readonly parent: string; readonly name: string; readonly at: Span }
  | { readonly type: 'variable'; readonly group: string; readonly assignment: Assignment }
  /** Ansible stops reading the file here, and keeps what it has. */
  | { readonly type: 'failure' };

/** What inventories and vars files share. */
export interface HoldsVariables extends YamlModel, EncodedModel {
  readonly assignments: readonly Assignment[];
  readonly faults: readonly Fault[];
}

export interface InventoryFile extends HoldsVariables {
  /** `opaque`: a script, a plugin's configuration, TOML or an encrypted file. We cannot see into it. */
  readonly syntax: 'ini' | 'yaml' | 'opaque';
  readonly steps: readonly Step[];
  readonly schemaFaults: readonly SchemaFault[];
  /** The steps are only a guess, so nothing is concluded from them. */
  readonly broken?: boolean;
}

/** What a reader fills in. */
export interface Reading {
  readonly source: Source;
  readonly steps: Step[];
  readonly faults: Fault[];
  /** How many host names the steps hold. */
  listed: number;
  readonly texts: Map<string, string>;
}

export const CANNOT_READ = 'Ansible cannot read this inventory';

export function fail({ steps, faults }: Reading, fault: Fault): void {
  steps.push({ type: 'failure' });
  faults.push(fault);
}

/** A large inventory sets few names many times, so a rule that cares for some names asks for those. */
export const assignmentsByName: (file: HoldsVariables) => ReadonlyMap<string, readonly Assignment[]> = cached(
  ({ assignments }) => groupBy(assignments, ({ name }) => name),
);

export const assignmentsNamed = (file: HoldsVariables, names: RegExp): Assignment[] =>
  gather(assignmentsByName(file), ([name, assignments]) => (names.test(name) ? assignments : []));
