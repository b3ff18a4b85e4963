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
  readonly type?: 'control' | 'execution' | 'hop' | undefined;
  /** Absent where the files cannot tell. */
  readonly reachable?: boolean | undefined;
  /** A control node, or one that AWX is known to dial. */
  readonly root: boolean;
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
}

/** It runs from the node that dials to the node that listens. */
export interface GraphLink extends GraphPeer {
  readonly to: string;
  readonly toKey: string;
  readonly cost?: number | undefined;
  /** Why it does not form. */
  readonly problem?: string | undefined;
  readonly live?: 'established' | 'adding';
}

export interface Graph {
  readonly nodes: readonly GraphNode[];
  /** Only those that would form. */
  readonly links: readonly GraphLink[];
  readonly brokenLinks: readonly GraphLink[];
  /** A value is templated, or a file would not load. */
  readonly uncertainLinks: readonly GraphLink[];
  /** Peers whose host is no node that the files define. */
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
  /** What was taken out, and the nodes that could be reached only while it was there. */
  readonly without?: { readonly ids: readonly string[]; readonly cutOff: readonly string[] };
}

/** Nodes by key, and links by the keys of their two ends with a space between. */
export interface Outage {
  readonly nodes: readonly string[];
  readonly links: readonly string[];
}

export interface Loss {
  /** The keys of the other nodes that lose their way to a control node. */
  readonly cutOff: readonly string[];
  /** The instance groups that lose all their capacity. */
  readonly starved: readonly string[];
}
