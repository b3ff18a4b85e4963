import { BREAKS_WORK, groupBy, NO_EFFECT, quote, series, type Severity } from '../../core';
import { blockingOn, cheapestRoutes, type CostedLink } from '../../topology';
import { blockAt, blockersIn, hasFirewall, type Block } from '../firewalls';
import { dialledLinks, type Mesh, type MeshNode, type MeshRule } from '../model';
import { sendersAndReceivers } from '../work';
import { controlExample, entry, workerExample } from './examples';
import { here, see } from './helpers';

/** Which routes the rule is on, from the worst case to the mildest. */
const EXTENTS = ['every route', 'one of equal routes', 'a standby route'] as const;
type Extent = (typeof EXTENTS)[number];

interface BlockedWork extends Block {
  readonly sender: MeshNode;
  readonly receiver: MeshNode;
  readonly extent: Extent;
}

/** The blocks on the routes that a sender's work takes over some links. */
function blocksOnRoutes(
  sender: MeshNode,
  receivers: readonly MeshNode[],
  links: readonly CostedLink<MeshNode>[],
): BlockedWork[] {
  const routes = cheapestRoutes([sender], links);
  return receivers
    .filter((receiver) => routes.has(receiver))
    .flatMap((receiver) => {
      const blockOf = (node: MeshNode): Block | undefined => blockAt(node, sender, receiver);
      const { blockers, hasFreeRoute } = blockingOn(routes, receiver, (node) => blockOf(node) !== undefined);
      const extent: Extent = hasFreeRoute ? 'one of equal routes' : 'every route';
      return blockers.flatMap((node) => blockOf(node) ?? []).map((block) => ({ ...block, sender, receiver, extent }));
    });
}

function blocksFrom(sender: MeshNode, receivers: readonly MeshNode[], mesh: Mesh): BlockedWork[] {
  const all = dialledLinks(mesh);
  const links = all
    .filter(({ state }) => state === 'working')
    .map(({ from, to, peer }) => ({ from, to, cost: peer.cost.value ?? undefined }));
  const inUse = blocksOnRoutes(sender, receivers, links);

  // A peer that we cannot follow may offer a route round a relay.
  const withUnknownPeers = [...mesh.outside, ...all.filter(({ state }) => state === 'uncertain')];
  const linked = cheapestRoutes([sender], links);
  if (withUnknownPeers.some(({ from }) => linked.has(from))) {
    return inUse.filter(({ rule, receiver }) =>
      [sender, receiver].some((end) => blockAt(end, sender, receiver)?.rule === rule),
    );
  }

  const blockedNow = new Set(inUse.map(({ receiver }) => receiver));
  const working = receivers.filter((receiver) => !blockedNow.has(receiver));
  const hops = working.length > 0 ? mesh.nodes.filter(({ type }) => type === 'hop') : [];
  const afterOneLoss = hops.flatMap((lost) =>
    blocksOnRoutes(
      sender,
      working,
      links.filter(({ from, to }) => from !== lost && to !== lost),
    ),
  );
  return [...inUse, ...afterOneLoss.map((block): BlockedWork => ({ ...block, extent: 'a standby route' }))];
}

function blockedWorkIn(mesh: Mesh): BlockedWork[] {
  if (!mesh.nodes.some(hasFirewall)) return [];
  const blockers = blockersIn(mesh);
  return [...sendersAndReceivers(mesh)].flatMap(({ senders, receivers }) => {
    const atRisk = receivers.map(({ node }) => node).filter((node) => blockers.has(node));
    return atRisk.length > 0 ? senders.flatMap(({ node }) => blocksFrom(node, atRisk, mesh)) : [];
  });
}

const OUTCOMES: Record<Extent, { readonly severity: Severity; readonly text: string }> = {
  'every route': { severity: 'error', text: 'so no job can run there' },
  'one of equal routes': {
    severity: 'warning',
    text: 'so jobs are lost whenever receptor picks this one of the equal routes',
  },
  'a standby route': {
    severity: 'information',
    text: 'so this node is no standby: jobs stop when the route through it is the one left',
  },
};

const namesOf = (nodes: readonly MeshNode[]): string =>
  series([...new Set(nodes.map(({ name }) => quote(name)))], 'and', 3);

function describeTraffic(blocked: readonly BlockedWork[]): string {
  const senders = namesOf(blocked.map(({ sender }) => sender));
  const receivers = namesOf(blocked.map(({ receiver }) => receiver));
  if (blocked[0]?.isReply) return `the replies of the service "control" on ${receivers} to ${senders}`;
  return `work from ${senders} to the service "control" on ${receivers}`;
}

const withRule = (tonode: string): string =>
  controlExample() +
  workerExample().replace(
    '- node: exec1',
    entry('node', `id: exec1\nfirewallrules:\n  - { action: reject, tonode: ${tonode}, toservice: control }`),
  );

export const firewallBlocksWork: MeshRule = {
  id: 'mesh/firewall-blocks-work',
  severity: 'error',
  effect: BREAKS_WORK,
  reason:
    'Firewall rules apply on the sender, on every relay and on the target, and to replies too. Routing does not go round a node that blocks. Ping may still work, while jobs end in "Work unit expired". A control node\'s own rule, copied to an execution node, does this. On one of several routes of equal cost it is a warning, and on a costlier standby route information.',
  bad: withRule('exec1'),
  good: withRule('control1'),
  *check(mesh) {
    for (const [rule, all] of groupBy(blockedWorkIn(mesh), (block) => block.rule)) {
      const extent = EXTENTS.find((each) => all.some((block) => block.extent === each)) ?? 'every route';
      const blocked = all.filter((block) => block.extent === extent);
      const senders = blocked.map(({ sender }) => sender).filter(({ isImplied }) => !isImplied);
      const { severity, text } = OUTCOMES[extent];
      yield {
        ...here(rule),
        severity,
        effect: extent === 'a standby route' ? NO_EFFECT : BREAKS_WORK,
        message: `This rule ${rule.action}s ${describeTraffic(blocked)}, ${text}. Narrow it, or accept that traffic in a rule above it.`,
        related: senders[0] ? see(senders[0].sources[0].id, 'The control node') : [],
      };
    }
  },
};
