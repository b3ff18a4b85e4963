// The places in a mesh where an edit can be made.
import type { Mesh } from './model';

export interface Edit {
  readonly field: string;
  readonly places: (mesh: Mesh) => { label: string }[];
  /** Each gets the place, with `mesh` and `random`. One that changes no file is passed over. */
  readonly changes: Record<string, (place) => unknown>;
}

export const nodes = (mesh: Mesh) =>
  mesh.nodes.map((node) => ({ label: node.name, node, other: mesh.nodes.find((each) => each !== node) }));

/** The nodes that have this part of a configuration. */
export const nodesWith = (part: string) => (mesh: Mesh) => nodes(mesh).filter(({ node }) => node[part] !== undefined);

export const executionNodes = (mesh: Mesh) => nodes(mesh).filter(({ node }) => node.type === 'execution');

export const links = (mesh: Mesh) =>
  mesh.nodes.flatMap((node) =>
    node.peers
      .filter(({ target }) => target.listener)
      .map((peer) => ({ label: `${node.name}>${peer.target.name}`, node, peer, target: peer.target })),
  );

/** Each listener, with the links in the files that end at it. */
export const listeners = (mesh: Mesh) =>
  nodesWith('listener')(mesh).map((place) => ({
    ...place,
    listener: place.node.listener,
    inbound: links(mesh).filter(({ target }) => target === place.node),
  }));

export const instanceOf = (mesh: Mesh, node) => mesh.instances?.[mesh.nodes.indexOf(node)];

export const instances = (mesh: Mesh) =>
  mesh.instances ? nodes(mesh).map((place) => ({ ...place, instance: instanceOf(mesh, place.node) })) : [];
