import type { JobSummary } from './jobs';
import type { Probe } from './report';

/** An AWX instance. Nothing in this file may hold a secret. */
export interface Instance {
  readonly id: number;
  readonly hostname: string;
  /** `control`, `hybrid`, `execution` or `hop`. */
  readonly type: string;
  /** `ready`, `unavailable`, `installed` (never seen), and a few more. It can lag by minutes. */
  readonly state: string;
  readonly enabled: boolean;
  /** No sign of health: a node that never joined has 100, and a healthy hop 0. */
  readonly capacity: number;
  readonly consumedCapacity: number;
  /** The jobs that execute on it. */
  readonly jobsRunning: number;
  /** The jobs that it controls, wherever they execute. Only a snapshot has it, where the login sees every job. */
  readonly jobsControlled?: number | undefined;
  readonly version: string;
  /** Empty when there are none. */
  readonly errors: string;
  /** ISO times, by the node's and the server's clock. */
  readonly lastSeen: string | null;
  readonly lastHealthCheck: string | null;
  /** AWX has no health check for hops and control nodes. */
  readonly checkable: boolean;
  /** The true capacity lies between these two, as `capacityAdjustment` (0 to 1) says. */
  readonly cpuCapacity: number;
  readonly memoryCapacity: number;
  readonly capacityAdjustment: number;
  /** The operator made it, and its listener and peers cannot be changed. */
  readonly managed: boolean;
  /** A group's policy may take it as a member. */
  readonly managedByPolicy: boolean;
  /** The ids of the addresses that it dials. */
  readonly peers: readonly number[];
  /** True while only its name, type and state have arrived. */
  readonly outline?: true;
}

/** Where an instance listens. */
export interface Address {
  readonly id: number;
  /** The instance's. */
  readonly hostname: string;
  readonly host: string;
  readonly port: number;
  /** `tcp`, `ws` or `wss`. */
  readonly protocol: string;
  readonly path: string;
  /** It resolves only inside the cluster. */
  readonly internal: boolean;
  readonly dialledByControl: boolean;
}

/** It runs from the instance that dials to the one that listens. */
export interface LiveLink {
  readonly from: string;
  readonly to: string;
  /** With its port. */
  readonly address: string;
  /** It has formed once. AWX never takes that back. */
  readonly established: boolean;
}

/** How AWX fills a group by itself, each time that a node comes or goes. */
export interface GroupPolicy {
  /** The host names that are always members. A name stays here when its node is removed. */
  readonly hostnames: readonly string[];
  readonly minimum: number;
  /** Of the nodes that are managed by policy. */
  readonly percentage: number;
}

export interface InstanceGroup {
  readonly id: number;
  readonly name: string;
  readonly isContainerGroup: boolean;
  /** All of them. AWX's own count leaves out those that are not ready or not enabled. */
  readonly members: readonly string[];
  readonly policy: GroupPolicy;
  readonly capacity: number;
  readonly consumedCapacity: number;
  readonly jobsRunning: number;
  /** 0: no limit. */
  readonly maxConcurrentJobs: number;
  readonly maxForks: number;
  /** Empty for AWX's default pod. */
  readonly podSpec: string;
  /** With one, its pods go to the credential's cluster, and as its user. */
  readonly hasCredential: boolean;
}

/** What AWX said of its mesh at one moment. */
export interface LiveSnapshot {
  /** By the server's clock. */
  readonly takenAt: string;
  /** What its job pods are labelled with. */
  readonly installId: string;
  /** False for a user who sees only part: then there are no addresses or links, and absence proves nothing. */
  readonly complete: boolean;
  readonly instances: readonly Instance[];
  readonly addresses: readonly Address[];
  readonly links: readonly LiveLink[];
  readonly groups: readonly InstanceGroup[];
  readonly waiting: readonly JobSummary[];
}

/** A snapshot that the user has paired with a folder. */
export interface Pairing {
  /** A path, or on the wire a URI. */
  readonly folder: string;
  /** Which of the folder's meshes, where it has several. */
  readonly mesh?: string | undefined;
  /** The connection's name. */
  readonly name: string;
  /** In words, such as `2 minutes ago`. */
  readonly age: string;
  readonly snapshot: LiveSnapshot;
}

export interface HealthResult {
  /** As it stands afterwards. */
  readonly instance: Instance;
  /** `checked`: a result newer than our request. Any other means that `instance` is only the stored state. */
  readonly basis: 'checked' | 'not-checkable' | 'not-permitted' | 'timed-out';
  readonly healthy: boolean;
}

/** All that was gathered to judge some instances. */
export interface Examination {
  /** With the results in it. */
  readonly snapshot: LiveSnapshot;
  readonly hostnames: readonly string[];
  /** Of those, and of the nodes that were checked to judge a hop. */
  readonly results: readonly HealthResult[];
  /** Absent unless they were asked for. */
  readonly probes?: readonly Probe[] | undefined;
}
