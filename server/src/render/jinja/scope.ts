import type { Source } from '../../core';
import type { Budget } from './budget';
import type { Traced } from './data';
import { globalFunction } from './functions';

/** The variables that Ansible hands to a template. */
export type Variables = (name: string) => Traced;

/** What one evaluation shares, from its first tag to its last. */
export interface Evaluation {
  readonly variables: Variables;
  readonly budget: Budget;
  /** The lists and dictionaries that a method has changed in a way that we do not follow. */
  readonly spoilt: Set<unknown>;
  /** In a variable's value, Ansible keeps a backslash in a string as it is written. */
  readonly keepsBackslashes: boolean;
}

/** The names that a template sets. A loop or a macro has a scope of its own, which ends with it. */
export class Scope {
  private readonly own = new Map<string, Traced>();

  constructor(
    readonly evaluation: Evaluation,
    /** The file whose tags are being read. A variable's value has none. */
    readonly source: Source | undefined,
    private readonly outer?: Scope,
  ) {}

  inner(source: Source | undefined = this.source): Scope {
    return new Scope(this.evaluation, source, this);
  }

  set(name: string, value: Traced): void {
    this.own.set(name, value);
  }

  getOwn(name: string): Traced | undefined {
    return this.own.get(name);
  }

  get(name: string): Traced {
    const found = this.own.get(name) ?? this.outer?.get(name);
    if (found) return found;
    const datum = globalFunction(name, this.evaluation.budget);
    return datum ? { datum } : this.evaluation.variables(name);
  }
}
