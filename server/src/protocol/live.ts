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
  readonly jobsRunning: number;
  readonly version: string;
  /** Empty when there are none. */
  readonly errors: string;
  /** ISO times, by the node's and the server's clock. */
  readonly lastSeen: string | null;
  readonly lastHealthCheck: string | null;
  /** AWX has no health check for hops and control nodes. */
  readonly checkable: boolean;
}

export interface HealthResult {
  /** As it stands afterwards. */
  readonly instance: Instance;
  /** `checked`: a result newer than our request. Any other means that `instance` is only the stored state. */
  readonly basis: 'checked' | 'not-checkable' | 'not-permitted' | 'timed-out';
  readonly healthy: boolean;
}
