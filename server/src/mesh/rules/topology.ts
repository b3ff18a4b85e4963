import { bestBy, firstLabel, gather, quote, series, sharing, type Fix, type NodeFacts } from '../../core';
import { islandsOf, reachabilityOf } from '../../topology';
import type { Link, MeshFinding, MeshNode, MeshRule } from '../model';
import { isControlOrDialled, networkOf } from '../reach';
import { dialling, listening, nodeFile, pair, SIGNING } from './examples';
import { changing, here, removing, see } from './helpers';

function describeDoubleLink(kept: Link, { from, to }: Link): string {
  if (kept.from === from) return `${quote(from.name)} dials ${quote(to.name)} twice`;
  return `${quote(from.name)} and ${quote(to.name)} dial each other`;
}

function doubleLinkFinding(kept: Link, extra: Link): MeshFinding {
  const problem = describeDoubleLink(kept, extra);
  const advice = 'One link carries both ways: remove the other.';
  const keptHost = kept.peer.host;
  const base = {
    ...here(extra.peer.host),
    related: see(keptHost, keptHost.written ? 'The other link' : 'The installer makes the other link by itself'),
    fixes: removing(extra.peer, 'Remove this peer'),
  };
  const { declared } = extra.dialler;
  if (declared?.refusesTwoWay) {
    return { ...base, severity: 'error', message: `${problem}, which ${declared.refusesTwoWay} refuses. ${advice}` };
  }
  return {
    ...base,
    severity: declared ? 'information' : undefined,
    message: `${problem}, so one of the two links is refused over and over. ${advice}`,
  };
}

const doubleLink: MeshRule = {
  id: 'mesh/linked-twice',
  severity: 'warning',
  reason:
    'One link carries traffic both ways. A second between the same two nodes is refused every 5 seconds, which fills the log. AWX and the RPM installer refuse such a pair outright: there it is an error.',
  bad: pair(`${listening()}\n${dialling('exec1:27199')}`, `${listening()}\n${dialling()}`),
  good: pair(listening(), `${listening()}\n${dialling()}`),
  *check({ nodes, links }) {
    const numbers = new Map(nodes.map((node, index) => [node, index]));
    // Each pair of nodes gets one number, whichever of them dials. That is faster than a string in a large mesh.
    const pairNumber = ({ from, to, state }: Link): number | undefined => {
      if (state !== 'working') return undefined;
      const a = numbers.get(from) ?? 0;
      const b = numbers.get(to) ?? 0;
      return Math.min(a, b) * nodes.length + Math.max(a, b);
    };
    // Sources of different kinds may describe one link, so only a repeat within one kind counts.
    const repeats = sharing(links, pairNumber).flatMap((same) => sharing(same, ({ dialler }) => dialler.kind));
    for (const [first, ...others] of repeats) {
      if (!first) continue;
      for (const other of others) {
        // An installer's own link has no line to remove.
        yield other.peer.host.written ? doubleLinkFinding(first, other) : doubleLinkFinding(other, first);
      }
    }
  },
};

const idMatchesPath = ({ id, placeName = '' }: NodeFacts): boolean =>
  firstLabel(id.value ?? '').toLowerCase() === firstLabel(placeName).toLowerCase();

/** Offers the name that the file's path gives the node, in the domain of the ID that it has now. */
function renameAfterPath({ id, placeName }: NodeFacts): Fix[] {
  if (!placeName) return [];
  const current = id.value ?? '';
  const proposed = placeName.includes('.') ? placeName : current.replace(/^[^.]*/, placeName);
  return proposed === current ? [] : changing(id, proposed, `Change to ${quote(proposed)}`);
}

const duplicateId: MeshRule = {
  id: 'mesh/duplicate-id',
  severity: 'error',
  reason:
    'Of two nodes with one ID in one mesh, the second is kept out, or exits with "We are a duplicate node". Two files for one place are taken for variants of one machine.',
  bad: pair(listening(), dialling()) + nodeFile('exec2', dialling()).replace('node: exec2', 'node: exec1'),
  good: pair(listening(), dialling()) + nodeFile('exec2', dialling()),
  *check({ groups }) {
    for (const group of groups) {
      const configs = group.filter(({ id }) => id !== undefined).map(({ sources: [facts] }) => facts);
      for (const withSameId of sharing(configs, ({ kind, id }) => (kind.isNodeFile ? id.value : undefined))) {
        const [owner] = bestBy(withSameId, (facts) => Number(idMatchesPath(facts)));
        for (const facts of withSameId) {
          if (!owner || facts.placeName === owner.placeName) continue;
          const id = facts.id.value ?? '';
          yield {
            ...here(facts.id),
            message: `${owner.placeName ?? 'Another file'} has the ID ${quote(id)} too, so only one of the two can join the mesh. Give this node its own.`,
            related: see(owner.id, 'The other one'),
            fixes: renameAfterPath(facts),
          };
        }
      }
    }
  },
};

function describeUnreachable(head: MeshNode, island: readonly MeshNode[]): string {
  const behind = island.filter((node) => node !== head).map(({ name }) => quote(name));
  if (behind.length === 0) return quote(head.name);
  return `${quote(head.name)}, or to ${series(behind, 'and', 4)} behind it`;
}

function unreachableFinding(head: MeshNode, island: readonly MeshNode[]): MeshFinding {
  const facts = head.sources.find(({ declared }) => declared) ?? head.sources[0];
  const problem = `No link leads from a control node to ${describeUnreachable(head, island)}`;
  if (facts.declared) {
    const { severity, advice } = facts.declared.cutOff;
    return { ...here(facts.id), severity, message: `${problem}, so it never joins the mesh. ${advice}` };
  }
  return {
    ...here(facts.id),
    message: `${problem}, so it may not join the mesh. That is fine if AWX, or a node whose file is not here, dials it.`,
  };
}

const CONTROL = `${SIGNING}\n${listening()}`;

const unreachable: MeshRule = {
  id: 'mesh/unreachable',
  severity: 'information',
  reason:
    'No link leads from a control node to this node. From receptor.conf files alone that is information, since AWX or a missing file may dial it. Instances as code and installer inventories say whom AWX dials, so there it is a warning or an error.',
  bad: nodeFile('control1', CONTROL) + nodeFile('hop1', listening()),
  good: nodeFile('control1', CONTROL) + nodeFile('hop1', dialling('control1:27199')),
  *check(mesh) {
    if (mesh.nodes.some((node) => isControlOrDialled(node) && node.obstacle)) return;
    // A peer that is known to lead nowhere has a finding of its own, and may be the link that any node lacks.
    if (mesh.outside.some(({ peer }) => peer.obstacle)) return;
    const network = networkOf(mesh);
    const reachable = reachabilityOf(network);
    if (![...reachable.values()].includes(false)) return;
    const onDoubtfulLink = new Set(
      mesh.links.filter(({ state }) => state !== 'working').flatMap(({ from, to }) => [from, to]),
    );
    const diallers = new Set(mesh.links.map(({ from }) => from));
    const isReachableOrExplained = (node: MeshNode): boolean =>
      reachable.get(node) !== false || onDoubtfulLink.has(node) || node.obstacle !== undefined;
    if (mesh.nodes.every(isReachableOrExplained)) return;
    for (const island of islandsOf(network)) {
      if (island.some(isReachableOrExplained)) continue;
      // The node that the others dial is the one that lacks a way in.
      const head = island.find((node) => !diallers.has(node)) ?? island[0];
      if (head) yield unreachableFinding(head, island);
    }
  },
};

const noRedial: MeshRule = {
  id: 'mesh/no-redial',
  severity: 'information',
  reason:
    'With `redial: false` there is one attempt ever. If it fails or the link drops, receptor stays up with no link.',
  bad: nodeFile('exec1', dialling('hop1:27199', 'redial: false')),
  good: nodeFile('exec1', dialling()),
  *check({ nodes }) {
    const sources = gather(nodes, (node) => node.sources);
    for (const { redial } of gather(sources, ({ peers }) => peers.items)) {
      if (redial.value !== false) continue;
      yield {
        ...here(redial),
        message: 'This peer is dialled only once. After a failure or a restart of the other node, the link stays down.',
        fixes: changing(redial, null, 'Keep dialling'),
      };
    }
  },
};

export const topologyRules: readonly MeshRule[] = [doubleLink, duplicateId, unreachable, noRedial];
