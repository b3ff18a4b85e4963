import { bestBy, firstLabel, fix, gather, quote, series, sharing, type NodeFacts } from '../../core';

import type { Link, MeshNode, MeshRule } from '../model';
import { isRoot, networkOf } from '../reach';
import { changing, dialling, entry, here, listening, nodeFile, pair, see } from './helpers';
import { islandsOf, reachabilityOf } from '../../topology';

const doubleLink: MeshRule = {
  id: 'mesh/linked-twice',
  severity: 'warning',
  reason:
    'One link carries traffic both ways. A second between the same two nodes is refused every 5 seconds, which fills the log. AWX and the RPM installer refuse such a pair outright: there it is an error.',
  bad: pair(`${listening()}\n${dialling('exec1:27199')}`, `${listening()}\n${dialling()}`),
  good: pair(listening(), `${listening()}\n${dialling()}`),
  *check({ nodes, links }) {
    const numbers = new Map(nodes.map((node, index) => [node, index]));
    const endsOf = ({ from, to, state }: Link): number | undefined => {
      const [a, b] = [numbers.get(from) ?? 0, numbers.get(to) ?? 0];
      return state === 'working' ? Math.min(a, b) * nodes.length + Math.max(a, b) : undefined;
    };
    for (const [one, ...others] of sharing(links, endsOf).flatMap((same) =>
      sharing(same, ({ dialler }) => dialler.kind),
    )) {
      for (const other of one ? others : []) {
        // An installer's own link has no line to remove.
        const [first, { from, to, dialler, peer }] = other.peer.host.written
          ? [one ?? other, other]
          : [other, one ?? other];
        const refuser = dialler.declared?.refusesTwoWay;
        const problem =
          first.from === from
            ? `${quote(from.name)} dials ${quote(to.name)} twice`
            : `${quote(from.name)} and ${quote(to.name)} dial each other`;
        const isTolerated = dialler.declared && !refuser;
        yield {
          ...here(peer.host),
          severity: refuser ? 'error' : isTolerated ? 'information' : undefined,
          message: `${problem}, ${refuser ? `which ${refuser} refuses` : 'so one of the two links is refused over and over'}. One link carries both ways: remove the other.`,
          related: see(
            first.peer.host,
            first.peer.host.written ? 'The other link' : 'The installer makes the other link by itself',
          ),
          fixes: fix('Remove this peer', false, ...(peer.remove?.() ?? [undefined])),
        };
      }
    }
  },
};

const fitsPlace = ({ id, placeName = '' }: NodeFacts): boolean =>
  firstLabel(id.value ?? '').toLowerCase() === firstLabel(placeName).toLowerCase();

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
      for (const namesakes of sharing(configs, ({ kind, id }) => (kind.isNodeFile ? id.value : undefined))) {
        const [owner] = bestBy(namesakes, (facts) => Number(fitsPlace(facts)));
        for (const facts of namesakes) {
          if (!owner || facts.placeName === owner.placeName) continue;
          const id = facts.id.value ?? '';
          const own =
            facts.placeName &&
            (facts.placeName.includes('.') ? facts.placeName : id.replace(/^[^.]*/, facts.placeName));
          yield {
            ...here(facts.id),
            message: `${owner.placeName ?? 'Another file'} has the ID ${quote(id)} too, so only one of the two can join the mesh. Give this node its own.`,
            related: see(owner.id, 'The other one'),
            fixes: own && own !== id ? changing(facts.id, own, `Change to ${quote(own)}`) : [],
          };
        }
      }
    }
  },
};

const CONTROL = `${entry('work-signing', 'privatekey: key.pem\ntokenexpiration: 1m')}\n${listening()}`;

const unreachable: MeshRule = {
  id: 'mesh/unreachable',
  severity: 'information',
  reason:
    'No link leads from a control node to this node. From receptor.conf files alone that is information, since AWX or a missing file may dial it. Instances as code and installer inventories say whom AWX dials, so there it is a warning or an error.',
  bad: nodeFile('control1', CONTROL) + nodeFile('hop1', listening()),
  good: nodeFile('control1', CONTROL) + nodeFile('hop1', dialling('control1:27199')),
  *check(mesh) {
    if (mesh.nodes.some((node) => isRoot(node) && node.obstacle)) return;
    // A peer that is known to lead nowhere has a finding of its own, and may be the link that any node lacks.
    if (mesh.outside.some(({ peer }) => peer.obstacle)) return;
    const network = networkOf(mesh);
    const reachable = reachabilityOf(network);
    if (![...reachable.values()].includes(false)) return;
    const explained = new Set(
      mesh.links.filter(({ state }) => state !== 'working').flatMap(({ from, to }) => [from, to]),
    );
    const diallers = new Set(mesh.links.map(({ from }) => from));
    for (const island of islandsOf(network)) {
      const isSilent = (node: MeshNode): boolean =>
        reachable.get(node) !== false || explained.has(node) || node.obstacle !== undefined;
      // The node that the others dial is the one that lacks a way in.
      const head = island.find((node) => !diallers.has(node)) ?? island[0];
      if (!head || island.some(isSilent)) continue;
      const facts = head.sources.find(({ declared }) => declared) ?? head.sources[0];
      const behind = island.filter((node) => node !== head).map(({ name }) => quote(name));
      const { severity, advice = 'That is fine if AWX, or a node whose file is not here, dials it.' } =
        facts.declared?.cutOff ?? {};
      yield {
        ...here(facts.id),
        severity,
        message: `No link leads from a control node to ${quote(head.name)}${behind.length > 0 ? `, or to ${series(behind, 'and', 4)} behind it` : ''}, so it ${severity ? 'never joins' : 'may not join'} the mesh. ${advice}`,
      };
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
  check: ({ nodes }) =>
    gather(
      gather(nodes, ({ sources }) => sources),
      ({ peers }) => peers.items,
    )
      .filter(({ redial }) => redial.value === false)
      .map(({ redial }) => ({
        ...here(redial),
        message: 'This peer is dialled only once. After a failure or a restart of the other node, the link stays down.',
        fixes: changing(redial, null, 'Keep dialling'),
      })),
};

export const topologyRules: readonly MeshRule[] = [doubleLink, duplicateId, unreachable, noRedial];
