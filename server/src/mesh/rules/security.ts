import {
  cached,
  gather,
  isLoopback,
  joinHostPort,
  placeKey,
  quote,
  series,
  type ListenerFacts,
  type WorkTypeFacts,
} from '../../core';
import { componentsOf, neighboursOf } from '../../topology';
import { ruleThatStops } from '../firewalls';
import { dialledLinks, type Mesh, type MeshNode, type MeshRule } from '../model';
import { dialling, entry, listening, nodeFile, TLS_PEER, tlsListener } from './examples';
import { here, see } from './helpers';

interface OpenListener {
  readonly node: MeshNode;
  readonly listener: ListenerFacts;
}

interface UnsignedWork {
  readonly node: MeshNode;
  readonly type: WorkTypeFacts;
  /** Its control service asks for no certificate, and its firewall rules let a stranger's work in. */
  readonly takesStrangers: boolean;
}

/** `allowedpeers` does not count, since a node says its own ID. */
function takesAnyClient({ secure, tls, bindAddress, obstacle }: ListenerFacts): boolean {
  if (obstacle || bindAddress.value === undefined || isLoopback(bindAddress.value ?? '')) return false;
  return secure.value === false || (secure.value === true && tls?.verifies === false);
}

const openListenersOf = (node: MeshNode): OpenListener[] =>
  node.obstacle ? [] : node.sources[0].listeners.items.filter(takesAnyClient).map((listener) => ({ node, listener }));

function unsignedWorkOf(node: MeshNode): UnsignedWork[] {
  const { work, listeners, peers } = node.sources[0];
  const isInMesh = listeners.items.length + peers.items.length > 0;
  if (!work?.types || !isInMesh || node.obstacle) return [];
  const packet = { fromnode: 'a-stranger', fromservice: 'aB3dE6gH', tonode: node.id ?? '', toservice: 'control' };
  // A control node shuts its own service to the mesh, and runs such work only for the AWX beside it.
  if (ruleThatStops(node, packet)) return [];
  const takesStrangers = work.serviceTls.value === null || work.serviceTls.value?.verifies === false;
  return work.types.items
    .filter(({ verifies, takesParameters }) => verifies === false && takesParameters)
    .map((type) => ({ node, type, takesStrangers }));
}

interface Exposure {
  /** Each open listener, with the work that whoever joins through it can start. */
  readonly listeners: readonly (OpenListener & { readonly leadsTo: readonly UnsignedWork[] })[];
  /** The unsigned work that no open listener leads to. */
  readonly otherWork: readonly UnsignedWork[];
}

const exposureOf = cached((mesh: Mesh): Exposure => {
  const working = dialledLinks(mesh).filter(({ state }) => state === 'working');
  const islands = componentsOf(neighboursOf(mesh.nodes, working)).map((nodes) => {
    const open = gather(nodes, openListenersOf);
    const unsigned = gather(nodes, unsignedWorkOf);
    const isExposed = ({ takesStrangers }: UnsignedWork): boolean => takesStrangers && open.length > 0;
    const leadsTo = unsigned.filter(isExposed);
    return {
      listeners: open.map((each) => ({ ...each, leadsTo })),
      otherWork: unsigned.filter((each) => !isExposed(each)),
    };
  });
  return {
    listeners: islands.flatMap(({ listeners }) => listeners),
    otherWork: islands.flatMap(({ otherWork }) => otherWork),
  };
});

const programOf = ({ command }: WorkTypeFacts): string => (command === undefined ? 'pods' : quote(command));

const MUTUAL_TLS = tlsListener('\n    clientcas: /etc/receptor/ca.crt\n    requireclientcert: true');
const SHELL = entry('work-command', 'worktype: shell\ncommand: bash\nallowruntimeparams: true');

/** An inventory has one flag for all the TLS of a node. */
function adviceFor({ secure }: ListenerFacts): string {
  if (secure.isOptOut) return `Remove ${quote(secure.setting)}`;
  return 'Give the listener TLS with "requireclientcert" and the mesh\'s CA';
}

const openListener: MeshRule = {
  id: 'security/open-listener',
  severity: 'information',
  reason:
    'A listener that asks for no client certificate lets anyone who reaches its port join the mesh, under any node ID. `allowedpeers` does not prevent that, since a node says its own ID.',
  bad: nodeFile('hop1', listening()),
  good: nodeFile('hop1', MUTUAL_TLS),
  *check(mesh) {
    for (const { listener, leadsTo } of exposureOf(mesh).listeners) {
      if (leadsTo.length > 0) continue;
      yield {
        ...here(listener.secure),
        once: `open ${placeKey(listener.secure)}`,
        message: `This listener asks for no client certificate, so whoever reaches its port can join the mesh. ${adviceFor(listener)}.`,
      };
    }
  },
};

const openCommand: MeshRule = {
  id: 'security/open-command',
  severity: 'information',
  reason:
    'An open listener leads to a node that runs unsigned work with parameters of the sender, for a sender with no certificate. Together they let anyone who reaches the port run commands there. This one finding stands for the whole chain.',
  bad: nodeFile('hop1', listening()) + nodeFile('exec1', dialling(), SHELL),
  good: nodeFile('hop1', MUTUAL_TLS),
  *check(mesh) {
    for (const { node, listener, leadsTo } of exposureOf(mesh).listeners) {
      if (leadsTo.length === 0) continue;
      const address = joinHostPort(node.name, listener.port.value ?? 0);
      const first = leadsTo.slice(0, 3);
      const runs = first.map((work) => `${programOf(work.type)} on ${quote(work.node.name)}`);
      if (leadsTo.length > first.length) runs.push(`${leadsTo.length - first.length} more`);
      yield {
        ...here(listener.secure),
        message: `Whoever reaches ${address} can run ${series(runs, 'and')}: the listener takes any client, and that work is unsigned. ${adviceFor(listener)}, or set "verifysignature".`,
        related: first.flatMap((work) => see(work.type.name, 'It takes unsigned work with parameters')),
      };
    }
  },
};

const unsignedWork: MeshRule = {
  id: 'security/unsigned-work',
  severity: 'information',
  reason:
    'A work type with runtime parameters and no `verifysignature` runs what any node of the mesh asks for. So one node that is broken into can run commands on this one.',
  bad: nodeFile('exec1', TLS_PEER, SHELL),
  good: nodeFile('exec1', TLS_PEER, `${SHELL}\n    verifysignature: true`, '- work-verification: public.pem'),
  check: (mesh) =>
    exposureOf(mesh).otherWork.map(({ type }) => ({
      ...here(type.name),
      message: `Any node of the mesh can run ${programOf(type)} here, with parameters of its own, since this work need not be signed. Set "verifysignature".`,
    })),
};

const uncheckedServer: MeshRule = {
  id: 'security/skip-verify',
  severity: 'information',
  reason:
    'With `insecureskipverify` a peer takes any server for the node that it dials, so whoever can answer at that address can read and change the traffic.',
  bad: nodeFile('exec1', TLS_PEER.replace('name: mesh', 'name: mesh\n    insecureskipverify: true')),
  good: nodeFile('exec1', TLS_PEER),
  *check({ nodes }) {
    for (const { tls, secure } of nodes.flatMap(({ sources }) => sources[0].peers.items)) {
      if (!secure.value || tls?.verifies !== false) continue;
      yield {
        ...here(tls),
        message:
          'These settings accept any server, so whoever answers at the dialled address joins the mesh. Remove "insecureskipverify", and name the mesh\'s CA.',
      };
    }
  },
};

export const securityRules: readonly MeshRule[] = [openCommand, openListener, unsignedWork, uncheckedServer];
