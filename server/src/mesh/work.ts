import { cached, gather, type NodeFacts, type WorkFacts } from '../core';
import type { Mesh, MeshNode } from './model';

export interface WorkNode {
  readonly node: MeshNode;
  readonly facts: NodeFacts;
  readonly work: WorkFacts;
}

/** The sets of nodes that share their control nodes. AWX runs every node of its mesh, whether or not a link shows. */
export const workGroupsOf: (mesh: Mesh) => readonly WorkNode[][] = cached(({ nodes, groups }) => {
  const sets = nodes.some(({ isImplied }) => isImplied) ? [nodes] : groups;
  return sets.map((group) =>
    gather(group, (node) => {
      const facts = node.sources.find(({ work }) => work);
      return facts?.work ? [{ node, facts, work: facts.work }] : [];
    }),
  );
});

export const takesJobs = ({ node, work }: WorkNode): boolean => node.type !== 'control' && work.verifies.value !== null;

/** For each such set: the nodes that send AWX's work, and those that take it. */
export function* sendersAndReceivers(mesh: Mesh): Generator<{ senders: WorkNode[]; receivers: WorkNode[] }> {
  for (const group of workGroupsOf(mesh)) {
    const senders = group.filter(({ node }) => node.type === 'control');
    if (senders.length > 0) yield { senders, receivers: group.filter(takesJobs) };
  }
}
