import { BREAKS_WORK, groupBy, quote, series, type FirewallField, type FirewallRuleFacts } from '../../core';
import { idOrName, type MeshNode, type MeshRule } from '../model';
import { routesFrom } from '../routes';
import { entry, here, see } from './helpers';
import { controlExample, sendersAndTakers, workerExample } from './work';

type Message = Readonly<Record<FirewallField, string>>;

interface Block {
  readonly rule: FirewallRuleFacts;
  readonly isReply: boolean;
}

/** A sender's own service has a random name. A rule counts only if it stops both of these. */
const RANDOM_SERVICES = ['aB3dE6gH', '7qZxK0pW'];

/** The first rule that matches decides, and no match accepts. */
function stoppedBy({ sources: [{ firewall }] }: MeshNode, message: Message): FirewallRuleFacts | undefined {
  const rule = firewall.complete
    ? firewall.items.find(({ conditions }) => conditions.every(({ field, matches }) => matches(message[field])))
    : undefined;
  return rule?.action === 'accept' ? undefined : rule;
}

function blockAt(node: MeshNode, sender: string, taker: string): Block | undefined {
  for (const isReply of node.sources[0].firewall.items.length > 0 ? [false, true] : []) {
    const [rule, second] = RANDOM_SERVICES.map((own) =>
      stoppedBy(
        node,
        isReply
          ? { fromnode: taker, fromservice: 'control', tonode: sender, toservice: own }
          : { fromnode: sender, fromservice: own, tonode: taker, toservice: 'control' },
      ),
    );
    if (rule && second) return { rule, isReply };
  }
  return undefined;
}

/** A block on each of the routes back from `taker`, or nothing if one of them is free. */
function blockOnRoutes(
  taker: MeshNode,
  routes: ReadonlyMap<MeshNode, readonly MeshNode[]>,
  blockOf: (node: MeshNode) => Block | undefined,
): Block | undefined {
  let found: Block | undefined;
  const open = new Set([taker]);
  for (const node of open) {
    const [block, previous = []] = [blockOf(node), routes.get(node)];
    if (!block && previous.length === 0) return undefined;
    found ??= block;
    if (!block) for (const each of previous) open.add(each);
  }
  return found;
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
    const working = mesh.links.filter(({ state }) => state === 'working');
    const hasRules = ({ sources: [{ firewall }] }: MeshNode): boolean => firewall.items.length > 0;
    // A peer that we cannot follow may offer a route round a relay.
    const open = new Set(
      [...mesh.outside, ...mesh.links.filter(({ state }) => state === 'uncertain')].map(({ from }) => from),
    );
    const blocks: (Block & { sender: MeshNode; taker: MeshNode })[] = [];
    for (const { senders, takers } of mesh.nodes.some(hasRules) ? sendersAndTakers(mesh) : []) {
      for (const { node: sender } of senders.filter(({ node }) => node.id !== undefined)) {
        const routes = routesFrom(sender, working);
        const seesAllRoutes = ![...routes.keys()].some((node) => open.has(node));
        for (const { node: taker } of takers.filter(({ node }) => node.id !== undefined && routes.has(node))) {
          const blockOf = (node: MeshNode): Block | undefined => blockAt(node, idOrName(sender), idOrName(taker));
          const block =
            blockOf(sender) ?? blockOf(taker) ?? (seesAllRoutes ? blockOnRoutes(taker, routes, blockOf) : undefined);
          if (block) blocks.push({ ...block, sender, taker });
        }
      }
    }
    for (const [rule, own] of groupBy(blocks, (block) => block.rule)) {
      const names = (side: 'sender' | 'taker'): string =>
        series([...new Set(own.map((block) => quote(block[side].name)))], 'and', 3);
      const what = own[0]?.isReply
        ? `the replies of the service "control" on ${names('taker')} to ${names('sender')}`
        : `work from ${names('sender')} to the service "control" on ${names('taker')}`;
      yield {
        ...here(rule),
        message: `This rule ${rule.action}s ${what}, so no job can run there. Narrow it, or accept that traffic in a rule above it.`,
        related: own.slice(0, 1).flatMap(({ sender }) => see(sender.sources[0].id, 'The control node')),
      };
    }
  },
};
