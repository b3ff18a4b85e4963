import { changeTo, closest, fix, groupBy, quote, series } from '../../../../core';
import { stringOf } from '../../../../syntax';
import type { Host } from '../../build';
import type { Assignment } from '../../model';
import { setTo, valuePlace } from '../../values';
import { defineInstallerRule, type PlacedFinding, type InstallerRule } from '../installer';
import type { InstallerInventory } from '../installer-inventory';
import { CONTAINERIZED, CONTROLLERS, markedFlavour, RPM, WORKERS } from './flavour';
import { flavourIn, GROUP_PREFIX, isRemoved, peerNames, planOf, type PeerName } from './mesh';

export const rpmExample = (worker: string, more = ''): string =>
  `[automationcontroller]\ncontrol1 peers=exec1\n\n[execution_nodes]\nexec1${worker && ` ${worker}`}\n${more && `\n${more}\n`}\n[all:vars]\npg_host=db.example.com\n`;

/** One `peers` or `receptor_peers`, with the nodes that it applies to. */
interface PeerList {
  readonly assignment: Assignment;
  readonly owners: readonly Host[];
  readonly written: readonly PeerName[];
}

function notAList(
  inventory: InstallerInventory,
  { assignment, owners }: PeerList,
  nodes: ReadonlyMap<string, Host>,
): PlacedFinding {
  const { at, source } = valuePlace(assignment);
  const problem =
    '"receptor_peers" must be a list, but this is text, so the installer takes each letter for a host and fails.';
  const words = (stringOf(assignment.value) ?? '').match(/[^\s,'"[\]]+/g) ?? [];
  // The list takes only hosts, so a group is spelt out.
  const names = words.flatMap((word) =>
    !nodes.has(word) && inventory.hasGroup(word) ? inventory.hosts(word).map(({ name }) => name) : [word],
  );
  const own = new Set(owners.map(({ name }) => name));
  const peers = [...new Set(names)].filter((name) => owners.length > 1 || !own.has(name));
  if (peers.length === 0 || !peers.every((name) => nodes.has(name))) {
    return { source, at, message: `${problem} Write a list of the inventory names of mesh nodes.` };
  }
  const json = JSON.stringify(peers);
  const text = assignment.line === 'host' ? `'${json}'` : json;
  return { source, at, message: `${problem} Write ${text}.`, fixes: fix('Write it as a list', false, { at, text }) };
}

/** The node or group that an unknown name may mean. It is none that would be the list's next fault. */
function meantPeer(
  inventory: InstallerInventory,
  name: string,
  list: PeerList,
  nodes: ReadonlyMap<string, Host>,
): string | undefined {
  const { dials } = planOf(inventory);
  const owners = new Set(list.owners);
  const listed = new Set(list.written.map((peer) => peer.name));
  const dialsAnOwner = (node: Host): boolean =>
    [...(dials.get(node) ?? [])].some(([target, place]) => place !== undefined && owners.has(target));
  const isFree = (node: Host): boolean => nodes.has(node.name) && !owners.has(node) && !dialsAnOwner(node);
  const hosts = [...nodes.values()].filter((node) => isFree(node) && !listed.has(node.name));

  const byAddress = hosts.find((host) =>
    [inventory.address(host), inventory.text(host, 'routable_hostname'), host.name.split('.')[0]].includes(name),
  );
  if (byAddress) return byAddress.name;

  const allGroups = flavourIn(inventory) === RPM ? inventory.groupNames : [];
  const groups = allGroups.filter((group) => !listed.has(group) && inventory.hosts(group).every(isFree));
  return closest(name, [...hosts.map((host) => host.name), ...groups]);
}

function peerFault(
  inventory: InstallerInventory,
  list: PeerList,
  peer: PeerName,
  nodes: ReadonlyMap<string, Host>,
): PlacedFinding | undefined {
  const { name, source, at } = peer;
  const isRpm = flavourIn(inventory) === RPM;
  const say = (message: string, meant?: string): PlacedFinding => ({
    source,
    at,
    message,
    fixes: meant && peer.isExact ? changeTo(at, meant) : [],
  });
  const outside = (each: string): PlacedFinding => {
    const full = [...nodes.keys()].find((node) => node.startsWith(`${each}.`));
    const advice = full
      ? `Is it ${quote(full)}? Write that name in each of its groups.`
      : 'Add it to one, or remove it here.';
    return say(
      `${quote(each)} is in neither [${CONTROLLERS}] nor [${WORKERS}], so it cannot be a peer, and the install fails. ${advice}`,
    );
  };
  if (list.owners.some((owner) => owner.name === name))
    return isRpm ? say(`${quote(name)} names itself as a peer, which the installer refuses. Remove it.`) : undefined;
  if (nodes.has(name)) return undefined;
  if (inventory.hasGroup(name)) {
    const stranger = inventory.hosts(name).find((each) => !nodes.has(each.name));
    return isRpm
      ? stranger && outside(stranger.name)
      : say(`${quote(name)} is a group, but "receptor_peers" takes only hosts, so the install fails. List its hosts.`);
  }
  if (inventory.host(name)) return outside(name);
  const meant = meantPeer(inventory, name, list, nodes);
  const advice = meant ? ` Did you mean ${quote(meant)}?` : '';
  return {
    ...say(`No mesh node has the inventory name ${quote(name)}, so the install fails.${advice}`, meant),
    effect: { kind: 'breaks-link', subject: at },
  };
}

const badPeer = defineInstallerRule({
  id: 'inventory/aap-peer',
  severity: 'error',
  reason:
    'A peer is the inventory name of another host of `automationcontroller` or `execution_nodes`. The RPM installer also takes groups, and a comma-separated text. The containerized one takes only a list of hosts.',
  bad: rpmExample('peers=hop1'),
  good: rpmExample(''),
  *check(inventory) {
    const { flavour, dials } = planOf(inventory);
    const nodes = new Map(inventory.hosts(CONTROLLERS, WORKERS).map((host) => [host.name, host]));
    if (!flavour) return;
    // A group's hosts share the value of its variable.
    for (const [assignment, owners] of groupBy(dials.keys(), (host) => inventory.variable(host, flavour.peers))) {
      if (!assignment) continue;
      const list = { assignment, owners, written: peerNames(assignment) };
      const text = stringOf(assignment.value) ?? '';
      if (flavour === CONTAINERIZED && text) yield notAList(inventory, list, nodes);
      else if (!/\s[#;]/.test(text))
        yield* list.written.flatMap((peer) => peerFault(inventory, list, peer, nodes) ?? []);
    }
  },
});

function* badTypes(inventory: InstallerInventory, variable: string): Generator<PlacedFinding> {
  const { controllers, workers } = planOf(inventory);
  for (const [group, hosts, allowed] of [
    [CONTROLLERS, controllers, ['control', 'hybrid']],
    [WORKERS, workers, ['execution', 'hop']],
  ] as const) {
    const own = hosts.filter((host) => group === WORKERS || !inventory.hosts(WORKERS).includes(host));
    for (const assignment of inventory.winning(variable, own)) {
      const type = stringOf(assignment.value);
      if (type === undefined || allowed.some((each) => each === type) || /\s[#;]/.test(type)) continue;
      const meant = closest(type, allowed);
      yield {
        ...valuePlace(assignment),
        message: `In [${group}] ${quote(variable)} must be ${series(allowed.map(quote), 'or')}, not ${quote(type)}, or the install fails.`,
        fixes: (meant ? [meant] : allowed).flatMap((each) => setTo(assignment, each)),
      };
    }
  }
}

const badNodes = defineInstallerRule({
  id: 'inventory/aap-nodes',
  severity: 'error',
  reason:
    'A mesh needs a controller and a node that runs jobs. Each node is in one of the two mesh groups, with a type of that group, and the first controller cannot be deprovisioned. A hop that leads nowhere is information.',
  bad: rpmExample('node_type=hybrid'),
  good: rpmExample('node_type=execution'),
  *check(inventory) {
    const { flavour, controllers, workers, dials, unsure } = planOf(inventory);
    const [first] = inventory.hosts(CONTROLLERS);
    const inBoth = inventory.hosts(WORKERS).filter((host) => controllers.includes(host));
    for (const { name, source, at } of inBoth)
      yield {
        source,
        at,
        message: `${quote(name)} is in both [${CONTROLLERS}] and [${WORKERS}], which the installer refuses. A controller of the type "hybrid" runs jobs too.`,
      };
    if (!first && workers.length > 0)
      yield {
        ...inventory.placeOfGroup(CONTROLLERS, WORKERS),
        message: `There are execution nodes, but no host in [${CONTROLLERS}], so the install fails. Add one.`,
      };
    if (first && isRemoved(inventory, first))
      yield {
        ...inventory.placeOfVariable(first, 'node_state'),
        message: `The installer cannot deprovision ${quote(first.name)}, the first controller. Put another one first.`,
      };
    if (!flavour) return;
    yield* badTypes(inventory, flavour.type);
    const isA =
      (type: string) =>
      (host: Host): boolean =>
        inventory.text(host, flavour.type) === type;
    if (
      flavour === RPM &&
      first &&
      inBoth.length === 0 &&
      controllers.length > 0 &&
      controllers.every(isA('control')) &&
      workers.every(isA('hop'))
    )
      yield {
        ...inventory.placeOfVariable(first, flavour.type),
        message:
          'No node can run jobs, which the installer refuses. Add an execution node, or make a controller "hybrid".',
      };
    for (const hop of unsure.size === 0 ? workers.filter(isA('hop')) : []) {
      const neighbours = new Set([
        ...(dials.get(hop)?.keys() ?? []),
        ...[...dials.keys()].filter((host) => dials.get(host)?.has(hop)),
      ]);
      if (neighbours.size === 1)
        yield {
          source: hop.source,
          at: hop.at,
          severity: 'information',
          message: `The hop ${quote(hop.name)} is linked to one node only, so it relays nothing.`,
        };
    }
  },
});

const instanceGroups = defineInstallerRule({
  id: 'inventory/aap-instance-group',
  severity: 'error',
  reason:
    'To the RPM installer a group `instance_group_NAME` is an instance group. Its members must be nodes that run jobs, and its name must be free.',
  bad: rpmExample('node_type=hop', '[instance_group_dmz]\nexec1'),
  good: rpmExample('', '[instance_group_dmz]\nexec1'),
  *check(inventory) {
    const nodes = new Set(inventory.hosts(CONTROLLERS, WORKERS));
    for (const name of flavourIn(inventory) === RPM ? inventory.groupNames : []) {
      if (!name.startsWith(GROUP_PREFIX)) continue;
      const [place, own] = [inventory.placeOfGroup(name), name.slice(GROUP_PREFIX.length)];
      if (
        markedFlavour(inventory) &&
        (own === CONTROLLERS || [...nodes].some((host) => inventory.address(host) === own))
      )
        yield {
          ...place,
          message: `The installer keeps the name ${quote(own)} for itself, and refuses ${quote(name)}. Rename the group.`,
        };
      if (markedFlavour(inventory) && own === 'default')
        yield {
          ...place,
          severity: 'warning',
          message: 'The instance group "default" is made by the installer, and must not be declared. Rename the group.',
        };
      for (const host of inventory.hosts(name).filter((each) => !isRemoved(inventory, each))) {
        const type = inventory.text(host, 'node_type') ?? '';
        if (!nodes.has(host))
          yield {
            source: host.source,
            at: host.at,
            message: `${quote(host.name)} is in ${quote(name)}, but is no mesh node, so the install fails. Add it to [${WORKERS}].`,
          };
        else if (type === 'hop' || type === 'control')
          yield {
            ...place,
            message: `${quote(host.name)} is a ${type} node and runs no jobs, so the installer refuses it in ${quote(name)}. For peering, use a group without the prefix.`,
          };
      }
    }
  },
});

export const meshRules: readonly InstallerRule[] = [badPeer, badNodes, instanceGroups];
