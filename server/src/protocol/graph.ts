/** A place in a file. Lines and columns start at 1. */
export interface GraphPlace {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** What only a live AWX knows has no place. */
export interface GraphNode extends Partial<GraphPlace> {
  /** Unique, where an ID may repeat between environments. */
  readonly key: string;
  readonly id: string;
  /** What to call it: its name in the inventory where it has one, or else its ID. */
  readonly name: string;
  /** Every name and address that it answers to. */
  readonly names: readonly string[];
  /** Absent for a node that only AWX knows. */
  readonly mesh?: string;
  /** Absent where the files cannot tell. */
  readonly starts?: boolean | undefined;
  /** Why it does not start, or may not. */
  readonly problem?: string | undefined;
  readonly type?: 'control' | 'execution' | 'hop' | undefined;
  /** Absent where the files cannot tell. */
  readonly reachable?: boolean | undefined;
  /** A control node, or one that AWX is known to dial. */
  readonly root: boolean;
  /** AWX, or a node outside the files, may be linked to it. */
  readonly mayBeRoot?: boolean | undefined;
  /** It stands for AWX's own control nodes, which no file describes. */
  readonly implied?: boolean | undefined;
  /** The keys of the nodes whose firewall rules stop its jobs, on a route that is in use or not. */
  readonly blockedBy?: readonly string[] | undefined;
  /** Whether they do so on every route that its jobs now take, or on some. */
  readonly jobsBlocked?: 'always' | 'sometimes' | undefined;
  /** What AWX says of it. */
  readonly live?: { readonly state: string; readonly enabled: boolean; readonly down: boolean } | undefined;
}

export interface GraphPeer extends Partial<GraphPlace> {
  readonly from: string;
  readonly fromKey: string;
  /** As dialled. */
  readonly host?: string | undefined;
  readonly port?: number | undefined;
  readonly protocol?: 'tcp' | 'udp' | 'ws' | undefined;
  readonly tls?: boolean | undefined;
  /** Why it does not form, or may not. */
  readonly problem?: string | undefined;
}

/** It runs from the node that dials to the node that listens. */
export interface GraphLink extends GraphPeer {
  readonly to: string;
  readonly toKey: string;
  readonly cost?: number | undefined;
  /** Both its ends are in AWX's own cluster, so it crosses no firewall. */
  readonly inCluster?: boolean | undefined;

  readonly live?: 'established' | 'adding';
}

/** A part of the files that was not examined, and that may hide nodes or links. */
export interface GraphGap extends GraphPlace {
  readonly reason: string;
}

export interface Graph {
  readonly meshes: readonly string[];
  readonly nodes: readonly GraphNode[];
  /** Only those that would form. */
  readonly links: readonly GraphLink[];
  readonly brokenLinks: readonly GraphLink[];
  /** A value is templated, a finding is silenced, or a node may not start. */
  readonly uncertainLinks: readonly GraphLink[];
  /** Peers whose host is no node of their mesh. One with a `problem` is known to lead nowhere. */
  readonly outsidePeers: readonly GraphPeer[];
  /** The IDs that working links join. */
  readonly groups: readonly (readonly string[])[];
  readonly singlePointsOfFailure: readonly {
    readonly id: string;
    readonly key: string;
    readonly cutsOff: readonly string[];
  }[];
  /** Those whose members are known. A member is its node's key, or its name if it is no node here. */
  readonly instanceGroups: readonly { readonly name: string; readonly members: readonly string[] }[];
  readonly gaps: readonly GraphGap[];
  /** What was taken out, and the IDs of the others that this cuts off, or may. */
  readonly without?: {
    readonly ids: readonly string[];
    readonly names: readonly string[];
    readonly cutOff: readonly string[];
    readonly blocked: readonly string[];
    readonly atRisk: readonly string[];
  };
}

/** Nodes by key, and links by the keys of their two ends with a space between. */
export interface Outage {
  readonly nodes: readonly string[];
  readonly links: readonly string[];
}

export interface Loss {
  /** The keys of the other nodes that lose their way to a control node. */
  readonly cutOff: readonly string[];
  /** The keys of those that are left with only routes on which a firewall rule stops their jobs. */
  readonly blocked: readonly string[];
  /** The keys of those that are left with only a way that the files cannot confirm. */
  readonly atRisk: readonly string[];
  /** The instance groups that lose all their capacity. */
  readonly starved: readonly string[];
}
