import { BREAKS_WORK, groupBy, quote, series, type FirewallField, type FirewallRuleFacts } from '../../core';
import { idOrName, type Mesh, type MeshNode, type MeshRule } from '../model';
import { routesFrom } from '../routes';
import { controlExample, entry, workerExample } from './examples';
import { here, see } from './helpers';
import { sendersAndReceivers } from './work';

type Packet = Readonly<Record<FirewallField, string>>;

interface Block {
  readonly rule: FirewallRuleFacts;
  readonly isReply: boolean;
}

interface BlockedWork extends Block {
  readonly sender: MeshNode;
  readonly receiver: MeshNode;
}

/** A sender's own service has a random name. A rule counts only if it stops both of these. */
const RANDOM_SERVICES = ['aB3dE6gH', '7qZxK0pW'];

const hasRules = (node: MeshNode): boolean => node.sources[0].firewall.items.length > 0;

/** The first rule that matches decides. A packet that matches no rule is accepted. */
function ruleThatStops(node: MeshNode, packet: Packet): FirewallRuleFacts | undefined {
  const { firewall } = node.sources[0];
  if (!firewall.complete) return undefined;
  const rule = firewall.items.find(({ conditions }) =>
    conditions.every(({ field, matches }) => matches(packet[field])),
  );
  return rule?.action === 'accept' ? undefined : rule;
}

function blockAt(node: MeshNode, sender: string, receiver: string): Block | undefined {
  if (!hasRules(node)) return undefined;
  const request = (service: string): Packet => ({
    fromnode: sender,
    fromservice: service,
    tonode: receiver,
    toservice: 'control',
  });
  const reply = (service: string): Packet => ({
    fromnode: receiver,
    fromservice: 'control',
    tonode: sender,
    toservice: service,
  });
  for (const packetFor of [request, reply]) {
    const [first, second] = RANDOM_SERVICES.map((service) => ruleThatStops(node, packetFor(service)));
    if (first && second) return { rule: first, isReply: packetFor === reply };
  }
  return undefined;
}

/** Walks the routes back from `receiver`. It returns the first block only if every route has one. */
function blockOnRoutes(
  receiver: MeshNode,
  routes: ReadonlyMap<MeshNode, readonly MeshNode[]>,
  blockOf: (node: MeshNode) => Block | undefined,
): Block | undefined {
  let found: Block | undefined;
  const toVisit = new Set([receiver]);
  for (const node of toVisit) {
    const block = blockOf(node);
    if (block) {
      found ??= block;
      continue;
    }
    const previous = routes.get(node) ?? [];
    const hasReachedSender = previous.length === 0;
    if (hasReachedSender) return undefined;
    for (const each of previous) toVisit.add(each);
  }
  return found;
}

function* blockedWorkIn(mesh: Mesh): Generator<BlockedWork> {
  if (!mesh.nodes.some(hasRules)) return;
  const working = mesh.links.filter(({ state }) => state === 'working');
  const uncertain = mesh.links.filter(({ state }) => state === 'uncertain');
  // A peer that we cannot follow may offer a route round a relay.
  const withUnknownPeers = new Set([...mesh.outside, ...uncertain].map(({ from }) => from));

  for (const { senders, receivers } of sendersAndReceivers(mesh)) {
    for (const { node: sender } of senders) {
      if (sender.id === undefined) continue;
      const routes = routesFrom(sender, working);
      const seesAllRoutes = ![...routes.keys()].some((node) => withUnknownPeers.has(node));
      for (const { node: receiver } of receivers) {
        if (receiver.id === undefined || !routes.has(receiver)) continue;
        const blockOf = (node: MeshNode): Block | undefined => blockAt(node, idOrName(sender), idOrName(receiver));
        let block = blockOf(sender) ?? blockOf(receiver);
        if (!block && seesAllRoutes) block = blockOnRoutes(receiver, routes, blockOf);
        if (block) yield { ...block, sender, receiver };
      }
    }
  }
}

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
    'Firewall rules apply on the sender, on every relay and on the target, and to replies too. Routing does not go round a node that blocks. Ping may still work, while jobs end in "Work unit expired". A control node\'s own rule, copied to an execution node, does this.',
  bad: withRule('exec1'),
  good: withRule('control1'),
  *check(mesh) {
    for (const [rule, blocked] of groupBy([...blockedWorkIn(mesh)], (block) => block.rule)) {
      const [first] = blocked;
      if (!first) continue;
      yield {
        ...here(rule),
        message: `This rule ${rule.action}s ${describeTraffic(blocked)}, so no job can run there. Narrow it, or accept that traffic in a rule above it.`,
        related: see(first.sender.sources[0].id, 'The control node'),
      };
    }
  },
};
