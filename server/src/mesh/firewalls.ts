import { cached, type FirewallCondition, type FirewallField, type FirewallRuleFacts } from '../core';
import { dialledLinks, type Mesh, type MeshNode } from './model';
import { sendersAndReceivers } from './work';

/** Stands for the ID of AWX's own node, which is the name of its pod. */
const AWX_ID = Symbol('AWX');
const TYPICAL_POD_NAME = 'awx-task-7f9c5d8b6-x2k4q';

export type Packet = Readonly<Record<FirewallField, string | typeof AWX_ID>>;

export interface Block {
  readonly rule: FirewallRuleFacts;
  readonly isReply: boolean;
}

/** A sender's own service has a random name. A rule counts only if it stops both of these. */
const RANDOM_SERVICES = ['aB3dE6gH', '7qZxK0pW'];

export const hasFirewall = (node: MeshNode): boolean => node.sources[0].firewall.items.length > 0;

/** Unknown where the condition may be meant for AWX's pods, whose names depend on what the AWX resource is called. */
function holds({ field, text, matches }: FirewallCondition, packet: Packet): boolean | undefined {
  const subject = packet[field];
  if (subject !== AWX_ID) return matches(subject);
  if (matches(TYPICAL_POD_NAME)) return true;
  return /awx|aap|task|tower|controller/i.test(text) ? undefined : false;
}

/** The first rule that matches decides. A packet that matches none is accepted, and so is one that we cannot judge. */
export function ruleThatStops(node: MeshNode, packet: Packet): FirewallRuleFacts | undefined {
  const { firewall } = node.sources[0];
  if (!firewall.complete) return undefined;
  for (const rule of firewall.items) {
    const outcomes = rule.conditions.map((condition) => holds(condition, packet));
    if (outcomes.includes(false)) continue;
    const isSure = !outcomes.includes(undefined);
    if (rule.action === 'accept') return undefined;
    if (isSure) return rule;
  }
  return undefined;
}

/** The rule of a node that stops a sender's work for a receiver, or the replies to it. */
export function blockAt(node: MeshNode, sender: MeshNode, receiver: MeshNode): Block | undefined {
  const senderId = sender.isImplied ? AWX_ID : sender.id;
  const receiverId = receiver.id;
  if (!hasFirewall(node) || senderId === undefined || receiverId === undefined) return undefined;
  const request = (service: string): Packet => ({
    fromnode: senderId,
    fromservice: service,
    tonode: receiverId,
    toservice: 'control',
  });
  const reply = (service: string): Packet => ({
    fromnode: receiverId,
    fromservice: 'control',
    tonode: senderId,
    toservice: service,
  });
  for (const packetFor of [request, reply]) {
    const [first, second] = RANDOM_SERVICES.map((service) => ruleThatStops(node, packetFor(service)));
    if (first && second) return { rule: first, isReply: packetFor === reply };
  }
  return undefined;
}

/** For each node that takes jobs: the nodes whose rules would stop those of some sender, were they on the route. */
export const blockersIn: (mesh: Mesh) => ReadonlyMap<MeshNode, ReadonlySet<MeshNode>> = cached((mesh) => {
  const blockers = new Map<MeshNode, Set<MeshNode>>();
  if (!mesh.nodes.some(hasFirewall)) return blockers;
  const linkCounts = new Map<MeshNode, number>();
  for (const node of dialledLinks(mesh).flatMap(({ from, to }) => [from, to]))
    linkCounts.set(node, (linkCounts.get(node) ?? 0) + 1);
  // A node with one link relays nothing.
  const relays = mesh.nodes.filter((node) => hasFirewall(node) && (linkCounts.get(node) ?? 0) > 1);

  for (const { senders, receivers } of sendersAndReceivers(mesh)) {
    for (const { node: receiver } of receivers) {
      const own = senders.flatMap(({ node: sender }) =>
        [sender, ...relays, receiver].filter((node) => blockAt(node, sender, receiver)),
      );
      if (own.length > 0) blockers.set(receiver, new Set(own));
    }
  }
  return blockers;
});
