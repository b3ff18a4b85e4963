import type { Graph, GraphNode, TopologyState } from '../../../server/src/protocol';
import type { PictureNode } from '../../../server/src/topology';
import { counted } from '../../../server/src/topology/drawing/lists';
import type { Content } from '../dom';
import { picture } from '../model';
import { factTable, findingsOf, heading, linesOf, linkTo, linkToEdge, nameOf, type Fact } from './parts';

export function nodeDetails(node: PictureNode, state: TopologyState): Content[] {
  const { key, title, kind, notes, troubled } = node;
  const own = state.graph.nodes.find((each) => each.key === key);
  const { edges } = picture.value;
  const dials = edges.filter(({ from }) => from === key).map((edge) => linkToEdge(edge, nameOf(edge.to)));
  const dialledBy = edges.filter(({ to }) => to === key).map((edge) => linkToEdge(edge, nameOf(edge.from)));
  const errors = findingsOf(key, state, 'error');
  // An error says better than this why a node does not start, but a silenced one is not shown.
  const problem = errors.length > 0 ? undefined : own?.problem;
  return [
    heading(title, [kind, ...notes].join(' · '), troubled, [key]),
    ...errors,
    ...findingsOf(key, state, 'warning'),
    factTable([['Why', problem], ...(own ? factsOf(own, state.graph) : [])]),
    ...linesOf(key, state),
    factTable([
      ['Dials', dials],
      ['Dialled by', dialledBy],
    ]),
    ...findingsOf(key, state, 'information'),
  ];
}

function factsOf(node: GraphNode, { singlePointsOfFailure, instanceGroups }: Graph): Fact[] {
  const { key, id, name, names, reachable, blockedBy = [], jobsBlocked, implied, file } = node;
  const cutsOff = singlePointsOfFailure.find((each) => each.key === key)?.cutsOff;
  const groups = instanceGroups.filter(({ members }) => members.includes(key));
  const blockers = blockedBy.map((blocker) => linkTo(blocker));
  return [
    ['Stands for', implied ? "AWX's own control nodes. No file describes them." : undefined],
    ['Source', !implied && file === undefined ? 'Only AWX knows it.' : undefined],
    ['Reachable', reachable === undefined ? 'The files cannot tell.' : undefined],
    [jobsBlocked ? 'Jobs blocked by' : 'Standby blocked by', blockers],
    ['Its loss cuts off', cutsOff && counted(cutsOff.length, 'node')],
    ['Node ID', id === name ? undefined : id],
    ['Addresses', names.filter((each) => each !== id && each !== name)],
    ['Instance groups', groups.map((group) => group.name)],
  ];
}
