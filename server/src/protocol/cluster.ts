/** What a look into a cluster found. `denied`: our own rights did not allow it, so nothing is known. */
export type Look<T> = { readonly found: T } | 'missing' | 'denied';

/** An object that a pod names. */
export interface Reference {
  readonly resource: 'serviceaccounts' | 'persistentvolumeclaims' | 'secrets' | 'configmaps';
  readonly name: string;
  /** Such as `spec.volumes[0].secret.secretName`. */
  readonly field: string;
}

/** The pod that AWX would launch, to be tried in a cluster. */
export interface PodTrial {
  readonly pod: object;
  /** Absent where the pod spec leaves it to AWX. */
  readonly namespace: string | undefined;
  readonly references: readonly Reference[];
  /** What AWX does in the pod's namespace. */
  readonly rights: readonly Right[];
}

export interface Right {
  readonly resource: string;
  readonly verb: string;
}

export interface ClusterNode {
  readonly name: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly taints: readonly { readonly key: string; readonly value: string; readonly effect: string }[];
  readonly allocatable: Readonly<Record<string, string>>;
}

export interface PodFacts {
  readonly context: string;
  readonly namespace: string;
  readonly namespaceExists: Look<true>;
  readonly dryRun: {
    readonly status: number;
    readonly message: string;
    readonly causes: readonly { readonly field: string; readonly message: string }[];
    readonly warnings: readonly string[];
    /** As admitted, with the cluster's defaults. */
    readonly spec: object | undefined;
  };
  readonly references: readonly (Reference & { readonly exists: Look<true> })[];
  readonly nodes: Look<readonly ClusterNode[]>;
  /** The service account of each AWX that may launch it, and the rights that it lacks. */
  readonly accounts: Look<
    readonly { readonly namespace: string; readonly name: string; readonly lacks: Look<readonly Right[]> }[]
  >;
}

export interface ClusterPod {
  readonly name: string;
  readonly namespace: string;
  readonly phase: string;
  readonly isReady: boolean;
  readonly restarts: number;
  /** Why a container has not started, or why the pod is not scheduled. */
  readonly troubles: readonly { readonly reason: string; readonly message: string }[];
  readonly jobId: string;
}

export interface JobPod extends ClusterPod {
  /** Its warnings, the latest last. */
  readonly events: Look<ClusterPod['troubles']>;
}

/** An AWX, or a controller of AAP. */
export interface AwxResource {
  readonly kind: 'AWX' | 'AutomationController' | 'AnsibleAutomationPlatform';
  /** For a platform, this is the name of its controller. */
  readonly name: string;
  readonly namespace: string;
  /** Empty where the resource does not say how it is reached. */
  readonly url: string;
  readonly adminUser: string;
  readonly passwordSecret: string;
}

export interface MeshIngress {
  readonly name: string;
  readonly namespace: string;
  /** It is an `AutomationControllerMeshIngress`, and `awx` names a controller. */
  readonly isAap: boolean;
  readonly awx: string;
  readonly host: string;
  readonly type: string;
  readonly apiVersion: string;
}

/** An `AnsibleInstanceGroup`. */
export interface GroupResource {
  readonly name: string;
  readonly namespace: string;
  /** The group's name in AWX. */
  readonly group: string;
  readonly connectionSecret: string;
  /** How far the operator has got with making the group. */
  readonly state: 'pending' | 'done' | 'failed';
  /** The operator's words on a failure, if it left any. */
  readonly message: string;
}

export interface IngressFacts {
  readonly context: string;
  readonly ingress: MeshIngress;
  readonly awx: Look<true>;
  /** As `group/version`. */
  readonly apiVersions: Look<readonly string[]>;
  readonly availableReplicas: Look<number>;
  readonly pods: Look<readonly ClusterPod[]>;
  /** For each operator, the namespaces that it watches. Empty: all. */
  readonly operators: Look<readonly (readonly string[])[]>;
}
