import type { Graph, GraphPlace } from './graph';

/** From the extension to the topology's page. */
export interface TopologyState {
  readonly graph: Graph;
  /** There is a connection that is not paired, and so may be this mesh's. */
  readonly canPair?: boolean;
  /** Present where a connection is paired with this mesh. `label` names it, and the age of what it said. */
  readonly live?: { readonly label: string; readonly isOn: boolean } | undefined;
}

/** From the page to the extension. */
export type TopologyAction =
  | { readonly type: 'ready' }
  | { readonly type: 'open'; readonly place: GraphPlace }
  | { readonly type: 'live'; readonly isOn: boolean }
  | { readonly type: 'pair' }
  | { readonly type: 'export'; readonly svg: string };
