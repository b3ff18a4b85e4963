import {
  type Finding,
  type Found,
  type GroupFacts,
  type NodeFacts,
  type Place,
  type RuleInfo,
  type Schema,
} from '../../../core';
import type { Json } from '../../../syntax';
import type { LoadedInventory } from '../variables';
import type { Resolved } from './resolved';

/** A finding in any file of the inventory. */
export type Located = Finding & Place;

export interface ProfileRule extends RuleInfo {
  check(view: Resolved): Iterable<Located>;
}

/** What one installer demands of its inventory. */
export interface Profile {
  /** As a message names it. */
  readonly name: string;
  recognise(view: Resolved): boolean;
  /** What each group means. */
  readonly groups: Readonly<Record<string, string>>;
  /** For completion and hover. A value outside an `enum`, a `maximum` or a `minimum` is reported. */
  readonly variables: Readonly<Record<string, Schema>>;
  readonly rules: readonly ProfileRule[];
  /** Groups that the installer makes as it runs, each from these others. */
  readonly impliedGroups?: Readonly<Record<string, readonly string[]>>;
  /** What the installer now calls each group that it has renamed. */
  readonly renamedGroups?: Readonly<Record<string, string>>;
  /** `findings` are those of its rules, whose effects say which nodes start and which peers lead nowhere. */
  nodes?(view: Resolved, findings: readonly Found[]): NodeFacts[];
  instanceGroups?(view: Resolved): GroupFacts[];
}

export const defineProfileRule = (rule: ProfileRule): ProfileRule => rule;

/** Keeps one inventory's nodes apart from another's. */
export const scopeOf = ({ inventory }: LoadedInventory): string => inventory.files[0]?.source.path ?? '';

const withDefault = (schema: Schema, fallback: Json | undefined): Schema =>
  fallback === undefined ? schema : { ...schema, default: fallback };

export const text = (description: string, fallback?: string): Schema =>
  withDefault({ description, type: 'string' }, fallback);
export const flag = (description: string, fallback?: boolean): Schema =>
  withDefault({ description, type: 'boolean' }, fallback);
export const whole = (description: string, fallback?: number): Schema =>
  withDefault({ description, type: 'integer' }, fallback);
export const port = (description: string, fallback: number): Schema => ({
  ...whole(description, fallback),
  minimum: 1,
  maximum: 65535,
});
export const list = (description: string): Schema => ({ description, type: 'array' });
export const mapping = (description: string): Schema => ({ description, type: 'object' });

/** The installer refuses any other value. The first is the default. */
export const oneOf = (description: string, values: string): Schema => ({
  ...text(description, values.split(' ')[0]),
  enum: values.split(' '),
});

/** The usual values, where others are not known to fail. The first is the default. */
export const usually = (description: string, values: string): Schema => ({
  ...text(description, values.split(' ')[0]),
  examples: values.split(' '),
});
