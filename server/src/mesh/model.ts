import {
  crash,
  crashFinding,
  type Finding,
  type Forward,
  type Found,
  type ListenerFacts,
  type NodeFacts,
  type NodeType,
  type Obstacle,
  type PeerFacts,
  type Project,
  type RuleInfo,
  type Source,
} from '../core';
import { type FileFinder, type Locator } from './certificates/locate';

export interface MeshNode {
  readonly id: string | undefined;
  /** What its inventory calls it, or else its ID, or else what its file is called. */
  readonly name: string;
  readonly type: NodeType | undefined;
  /** What keeps it from starting, or may. */
  readonly obstacle: Obstacle | undefined;
  /** It stands for AWX's own control nodes. No file describes it, so a finding about it lands on the other node. */
  readonly isImplied: boolean;
  /** What is wrong with the keys and certificates that it names. */
  readonly fileFaults: readonly MeshFound[];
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
  /** The target's name that the peer's host is one slip from, where it is none of its names. */
  readonly meantName: string | undefined;
  /** The declared proxy or NAT that the peer dials, if it dials one. */
  readonly forward: Forward | undefined;
  /** Those of the target's listeners that the dialled name leads to, and the one on the dialled port. */
  readonly listeners: readonly ListenerFacts[];
  readonly listener: ListenerFacts | undefined;
}

export interface MeshFinding extends Finding {
  readonly source: Source;
  /** Of the findings with one key, only the first is reported. */
  readonly once?: string;
}

export interface MeshFound extends Found {
  readonly finding: MeshFinding;
}

export const foundBy = (rule: RuleInfo, finding: MeshFinding): MeshFound => ({ rule, source: finding.source, finding });

export const crashIn = ({ id }: RuleInfo, { source }: NodeFacts, error: unknown): MeshFound =>
  foundBy(crash, { ...crashFinding(`checking ${id}`, error), source, once: `crash ${id}` });

export interface Link extends Dial {
  /** `uncertain`: a value is templated, a finding is silenced, or a node may not start. */
  readonly state: 'working' | 'broken' | 'uncertain';
  /** What the link rules found: any that are silenced, and then the first that is not. */
  readonly findings: readonly MeshFound[];
  /** The one of them that is reported, if it breaks the link or may. */
  readonly fault: MeshFound | undefined;
  /** A CA file with which one of its ends trusts nobody. */
  readonly trustObstacle: Obstacle | undefined;
  /** It is only AWX's record of a peer. The node's own file decides whom it really dials. */
  readonly isOnlyRecorded: boolean;
}

/** A peer whose host is no node of its mesh. That is no fault. */
export interface OutsidePeer {
  readonly from: MeshNode;
  readonly dialler: NodeFacts;
  readonly peer: PeerFacts;
  /** The other meshes that have a node of that name. */
  readonly elsewhere: readonly string[];
}

export interface Mesh {
  /** Its ID among the meshes of a project. */
  readonly name: string;
  readonly nodes: readonly MeshNode[];
  readonly links: readonly Link[];
  readonly outside: readonly OutsidePeer[];
  /** The nodes that matched peers join, working or not. */
  readonly groups: readonly (readonly MeshNode[])[];
  readonly findFile: FileFinder;
  readonly locate: Locator;
}

/** A rule on the mesh as a whole. */
export interface MeshRule extends RuleInfo {
  check(mesh: Mesh, project: Project): Iterable<MeshFinding>;
}

/** The dials that lead to a listener. A fix that changes the listener must not cut them off. */
export type UsersOf = (listener: ListenerFacts) => readonly Dial[];

/** A rule on one link. Its findings break the link, unless they give another effect. */
export interface LinkRule extends RuleInfo {
  judge(dial: Dial, locate: Locator, usersOf: UsersOf, project: Project): MeshFinding | undefined;
}

/** The links that nodes really dial. */
export const dialledLinks = ({ links }: Mesh): Link[] => links.filter(({ isOnlyRecorded }) => !isOnlyRecorded);

/** Unknown where an obstacle is in doubt. */
export function starts({ obstacle }: MeshNode): boolean | undefined {
  if (!obstacle) return true;
  return obstacle.isCertain ? false : undefined;
}

/** What a list of nodes shows for one that may have no ID. */
export const idOrName = ({ id, name }: MeshNode): string => id ?? name;

/** Every name and address that a node answers to. */
export const namesOfNode = (node: MeshNode): string[] => [
  ...new Set([idOrName(node), node.name, ...node.sources.flatMap(({ addresses }) => addresses)]),
];

/** No firewall stands between AWX and a node of its own cluster. */
export const isInCluster = ({ from, target }: Dial): boolean => from.isImplied && target.kind.runsInCluster === true;
