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
  /** The pattern is the text as written, and the names are what it expands to. */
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
  | { readonly type: 'failure'; readonly at: Span };

/** What inventories and vars files share. */
export interface HoldsVariables extends YamlModel, EncodedModel {
  readonly assignments: readonly Assignment[];
  readonly faults: readonly Fault[];
}

/** The kinds of inventory whose hosts cannot be told from their text. */
export type OpaqueKind = 'script' | 'plugin' | 'toml' | 'encrypted' | 'template';

export interface InventoryFile extends HoldsVariables {
  readonly syntax: 'ini' | 'yaml' | 'opaque';
  /** Why the file is opaque, if it is. */
  readonly opaqueKind?: OpaqueKind;
  readonly steps: readonly Step[];
  readonly schemaFaults: readonly SchemaFault[];
  /** The steps are only a guess, so nothing is concluded from them. */
  readonly broken?: boolean;
}

/** What the INI and YAML readers fill in as they go through a file. */
export interface ReaderState {
  readonly source: Source;
  readonly steps: Step[];
  readonly faults: Fault[];
  /** How many host names the steps hold. */
  listed: number;
  /** One copy of each name and value, which all the hosts that repeat it share. */
  readonly texts: Map<string, string>;
}

export const CANNOT_READ = 'Ansible cannot read this inventory';

/** Records a fault at which Ansible stops reading. */
export function fail({ steps, faults }: ReaderState, fault: Fault): void {
  steps.push({ type: 'failure', at: fault.at });
  faults.push(fault);
}

/** Where Ansible stops reading the file, if it does. */
export const firstFailureIn: (file: InventoryFile) => Span | undefined = cached(
  ({ steps }) => steps.find((step) => step.type === 'failure')?.at,
);

/** A large inventory sets few names many times, so a rule that cares for some names asks for those. */
export const assignmentsByName: (file: HoldsVariables) => ReadonlyMap<string, readonly Assignment[]> = cached(
  ({ assignments }) => groupBy(assignments, ({ name }) => name),
);

export const assignmentsNamed = (file: HoldsVariables, names: RegExp): Assignment[] =>
  gather(assignmentsByName(file), ([name, assignments]) => (names.test(name) ? assignments : []));
