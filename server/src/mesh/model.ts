import {
  crash,
  crashFinding,
  type Finding,
  type ListenerFacts,
  type NodeFacts,
  type NodeType,
  type PeerFacts,
  type RuleInfo,
  type Source,
} from '../core';
import type { Locator } from './certificates/locate';
import type { Rivals } from './rivals';

export interface MeshNode {
  readonly id: string | undefined;
  /** Its ID, or else what its file is called. */
  readonly name: string;
  readonly type: NodeType | undefined;
  /** What each source says, the closest to what really runs first. */
  readonly sources: readonly [NodeFacts, ...NodeFacts[]];
}

/** A peer, and the node that it was matched to. */
export interface Dial {
  readonly from: MeshNode;
  readonly to: MeshNode;
  /** The sources that the two ends are judged by. */
  readonly dialler: NodeFacts;
  readonly target: NodeFacts;
  readonly peer: PeerFacts;
  /** Those of the target's listeners that the dialled name leads to, and the one on the dialled port. */
  readonly listeners: readonly ListenerFacts[];
  readonly listener: ListenerFacts | undefined;
}

export interface MeshFinding extends Finding {
  readonly source: Source;
  /** Of the findings of one rule with one key, only the first is reported. */
  readonly once?: string;
}

export interface Fault {
  readonly rule: RuleInfo;
  readonly finding: MeshFinding;
}

export const crashIn = ({ id }: RuleInfo, { source }: NodeFacts, error: unknown): Fault => ({
  rule: crash,
  finding: { ...crashFinding(`checking ${id}`, error), source, once: `crash ${id}` },
});

export interface Link extends Dial {
  /** `uncertain`: a value is templated, or a file would not load. */
  readonly state: 'working' | 'broken' | 'uncertain';
  readonly fault: Fault | undefined;
}

/** A peer whose host is no node that the files define. That is no fault. */
export interface OutsidePeer {
  readonly from: MeshNode;
  readonly dialler: NodeFacts;
  readonly peer: PeerFacts;
}

export interface Mesh {
  readonly nodes: readonly MeshNode[];
  readonly links: readonly Link[];
  readonly outside: readonly OutsidePeer[];
  /** The nodes that matched peers join, working or not. */
  readonly groups: readonly (readonly MeshNode[])[];
  /** Of rules on links. */
  readonly crashes: readonly Fault[];
  readonly locate: Locator;
  readonly rivals: Rivals;
  /** False for nodes in rival folders or different scopes. */
  readonly mayJoin: (a: NodeFacts, b: NodeFacts) => boolean;
}

/** A rule on the mesh as a whole. */
export interface MeshRule extends RuleInfo {
  check(mesh: Mesh): Iterable<MeshFinding>;
}

/** The dials that lead to a listener. A fix that changes the listener must not cut them off. */
export type UsersOf = (listener: ListenerFacts) => readonly Dial[];

/** A rule on one link. Of a link's rules only the first that fits reports. */
export interface LinkRule extends RuleInfo {
  /** `forms` marks a finding on a link that works all the same, or may. */
  judge(dial: Dial, locate: Locator, usersOf: UsersOf): (MeshFinding & { readonly forms?: boolean }) | undefined;
}
