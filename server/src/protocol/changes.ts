/** What the user wants done in AWX. What it leaves open is asked. */
export type Intent =
  | { readonly type: 'add' }
  | { readonly type: 'join'; readonly group: string }
  | {
      readonly type: 'enable' | 'disable' | 'drain' | 'remove' | 'capacity' | 'peers' | 'port' | 'dial-from-control';
      readonly hostname: string;
    };

/** AWX's own names. A peer is an address's id, or the host name of an instance whose address an earlier step makes. */
export interface InstanceFields {
  readonly hostname?: string;
  readonly node_type?: string;
  readonly node_state?: string;
  readonly enabled?: boolean;
  readonly capacity_adjustment?: string;
  readonly listener_port?: number | null;
  readonly peers_from_control_nodes?: boolean;
  readonly peers?: readonly (number | string)[];
}

/** One write. `title` says exactly what it changes. */
export type Step = { readonly title: string; readonly hostname: string } & (
  | { readonly type: 'create'; readonly fields: InstanceFields }
  /** It is not made unless the instance still has `oldPeers`, since a list is replaced whole. */
  | { readonly type: 'patch'; readonly fields: InstanceFields; readonly oldPeers?: readonly number[] }
  | { readonly type: 'join'; readonly groupId: number }
);

export interface Change {
  readonly title: string;
  readonly steps: readonly Step[];
  /** What else it causes. */
  readonly effects: readonly string[];
  /** The nodes that need their install bundle afterwards. */
  readonly needBundle: readonly string[];
}
