import type { JobPod, Look } from './cluster';

export interface JobSummary {
  readonly id: number;
  /** `job`, `project_update`, `workflow_job` and so on. */
  readonly type: string;
  readonly name: string;
  readonly status: string;
  readonly explanation: string;
  readonly created: string;
}

/** The instance groups that AWX tries for a job, in its order. */
export interface Placement {
  readonly groups: readonly {
    readonly name: string;
    readonly from: 'launch' | 'template' | 'inventory' | 'organization' | 'default';
  }[];
  /** Where `prevent_instance_group_fallback` ended the list. */
  readonly stoppedBy?: 'template' | 'inventory' | undefined;
  /** The lists that this login may not read. */
  readonly unseen: readonly string[];
  /** The capacity that the job takes, where it can be worked out. */
  readonly impact?: number | undefined;
  /** Whoever launches it may choose other groups, or another inventory. */
  readonly prompts?: boolean;
}

export interface Job extends JobSummary {
  readonly traceback: string;
  /** Seconds. */
  readonly elapsed: number;
  readonly executionNode: string;
  readonly controllerNode: string;
  readonly group: string;
  readonly inContainer: boolean;
  readonly image: string;
  /** Of a job that waits. */
  readonly placement?: Placement;
  /** Of one that runs in a container group, where a cluster was asked. */
  readonly pod?: Look<JobPod>;
  /** Of one that failed: the tasks that did, and the end of its output. */
  readonly failures: readonly { readonly task: string; readonly host: string; readonly message: string }[];
  readonly output: string;
  /** The jobs that it waits for or failed with: a project update, a workflow's nodes. */
  readonly related: readonly Job[];
}

export interface Template {
  readonly id: number;
  readonly name: string;
  readonly organization: string;
}
