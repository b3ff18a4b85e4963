import { fingerprintOf, issue } from './keys';
import { peerTo } from './model';
import { instanceOf, instances, links, listeners, nodes, type Edit } from './places';

const wsLinks = (mesh) => links(mesh).filter(({ peer }) => peer.protocol === 'ws');
const otherProtocol = ({ protocol }) => (protocol === 'tcp' ? 'ws' : 'tcp');
const idsOf = (inbound) => inbound.map(({ node }) => node.node.id);

function setTls(peer, isOn: boolean) {
  peer.tls = isOn ? 'tls_client' : undefined;
  peer.scheme = isOn ? 'wss' : 'ws';
}

function toggleTls(listener) {
  listener.tls = listener.tls ? undefined : 'tls_server';
}

function movePortEverywhere({ mesh, node, listener, inbound }) {
  listener.port += 1000;
  for (const { peer } of inbound) peer.port = listener.port;
  const instance = instanceOf(mesh, node);
  if (instance) instance.listener_port = listener.port;
}

function renameInstance(mesh, instance, hostname: string) {
  for (const each of mesh.instances) {
    each.peers = each.peers?.map((peer) => (peer === instance.hostname ? hostname : peer));
  }
  instance.hostname = hostname;
}

export const linkEdits: Edit[] = [
  {
    field: 'host',
    places: links,
    changes: {
      misspelt: ({ peer }) => (peer.host = peer.host.replace('mesh', 'mseh')),
      'the short name': ({ peer, target }) => (peer.host = target.name),
      'the IP address': ({ peer, target }) => (peer.host = target.address),
      'in capitals': ({ peer }) => (peer.host = peer.host.toUpperCase()),
    },
  },
  {
    field: 'port',
    places: listeners,
    changes: {
      'moved at the listener': ({ listener }) => (listener.port += 100),
      'moved at a peer': ({ inbound: [link] }) => link && (link.peer.port += 200),
      'moved everywhere': movePortEverywhere,
    },
  },
  {
    field: 'protocol',
    places: links,
    changes: {
      'changed at the peer': ({ peer }) => (peer.protocol = otherProtocol(peer)),
      'changed at the listener': ({ target }) => (target.listener.protocol = otherProtocol(target.listener)),
      'udp at the peer': ({ peer }) => Object.assign(peer, { protocol: 'udp', tls: undefined }),
      'changed at the listener and its peers': ({ mesh, target }) => {
        target.listener.protocol = otherProtocol(target.listener);
        const inbound = links(mesh).filter((link) => link.target === target);
        for (const { peer } of inbound) peer.protocol = target.listener.protocol;
      },
    },
  },
  {
    field: 'bindaddr',
    places: listeners,
    changes: {
      loopback: ({ listener }) => (listener.bindaddr = '127.0.0.1'),
      'every address': ({ listener }) => (listener.bindaddr = '0.0.0.0'),
      'its own address': ({ node, listener }) => (listener.bindaddr = node.address),
    },
  },
  {
    field: 'ws path',
    places: wsLinks,
    changes: {
      'changed at the peer': ({ peer }) => (peer.path = '/receptor'),
      'changed at the listener': ({ target }) => (target.listener.path = '/ws'),
      'a slash added at the peer': ({ peer }) => (peer.path = `${peer.path ?? ''}/`),
      'removed at the listener': ({ target }) => delete target.listener.path,
    },
  },
  {
    field: 'tls',
    places: listeners,
    changes: {
      'toggled at the listener': ({ listener }) => toggleTls(listener),
      'toggled at a peer': ({ inbound: [link] }) => link && setTls(link.peer, !link.peer.tls),
      'toggled at the listener and its peers': ({ listener, inbound }) => {
        toggleTls(listener);
        for (const { peer } of inbound) setTls(peer, Boolean(listener.tls));
      },
      'TLS 1.3 only': ({ node }) => (node.tlsServer.mintls13 = true),
    },
  },
  {
    field: 'client certificate',
    places: links,
    changes: {
      'not sent': ({ node }) => Object.assign(node.tlsClient, { cert: undefined, key: undefined }),
      'only clientcas asks for it': ({ target }) => delete target.tlsServer.requireclientcert,
      'not asked for': ({ target }) =>
        Object.assign(target.tlsServer, { clientcas: undefined, requireclientcert: undefined }),
    },
  },
  {
    field: 'trusted CAs',
    places: links,
    changes: {
      'no rootcas': ({ node }) => delete node.tlsClient.rootcas,
      'no clientcas': ({ target }) => delete target.tlsServer.clientcas,
      insecureskipverify: ({ node }) => (node.tlsClient.insecureskipverify = true),
    },
  },
  {
    field: 'pin',
    places: links,
    changes: {
      'of the server': ({ node, target }) => (node.tlsClient.pinnedservercert = [pinOf(target)]),
      'of an old server certificate': ({ node, target }) => (node.tlsClient.pinnedservercert = [oldPinOf(target)]),
      'of the client': ({ node, target }) => (target.tlsServer.pinnedclientcert = [pinOf(node)]),
      'of an old client certificate': ({ node, target }) => (target.tlsServer.pinnedclientcert = [oldPinOf(node)]),
    },
  },
  {
    field: 'allowedpeers',
    places: listeners,
    changes: {
      'each node in the files that dials': ({ listener, inbound }) => (listener.allowedpeers = idsOf(inbound)),
      'all but one': ({ listener, inbound }) => (listener.allowedpeers = idsOf(inbound).slice(1)),
      'short names': ({ listener, inbound }) => (listener.allowedpeers = inbound.map(({ node }) => node.name)),
      'a wildcard': ({ listener }) => (listener.allowedpeers = ['*']),
      'a peer allows it': ({ node, inbound: [link] }) => link && (link.peer.allowedpeers = [node.node.id]),
    },
  },
  {
    field: 'cost',
    places: listeners,
    changes: {
      'raised at the listener': ({ listener }) => (listener.cost = 2),
      'raised at a peer': ({ inbound: [link] }) => link && (link.peer.cost = 3),
      'raised at the listener and its peers': ({ listener, inbound }) => {
        listener.cost = 2;
        delete listener.nodecost;
        for (const { peer } of inbound) peer.cost = 2;
      },
      'the default, written out': ({ listener }) => (listener.cost = 1),
    },
  },
  {
    field: 'nodecost',
    places: links,
    changes: {
      'at the listener only': ({ node, target }) => (target.listener.nodecost = { [node.node.id]: 4 }),
      'at both ends': ({ node, peer, target }) => {
        target.listener.nodecost = { ...target.listener.nodecost, [node.node.id]: 4 };
        peer.cost = 4;
      },
      'at both ends, by short name': ({ node, peer, target }) => {
        target.listener.nodecost = { [node.name]: 4 };
        peer.cost = 4;
      },
    },
  },
  {
    field: 'peer',
    places: links,
    changes: {
      lost: ({ node, peer }) => (node.peers = node.peers.filter((each) => each !== peer)),
      'its listener is lost': ({ target }) => (target.listener = undefined),
      'redial written out': ({ peer }) => (peer.redial = true),
    },
  },
  {
    field: 'second route',
    places: (mesh) => nodes(mesh).filter(({ node }) => !node.listener),
    changes: {
      'a new peer': ({ mesh, node, random }) => {
        const isNew = (each) => each.listener && !node.peers.some(({ target }) => target === each);
        const target = random.pick(mesh.nodes.filter(isNew));
        if (!target) return;
        node.peers.push(peerTo(target));
        instanceOf(mesh, node)?.peers?.push(instanceOf(mesh, target).hostname);
        mesh.hasTwoRoutes = true;
      },
    },
  },
  {
    field: 'instance address',
    places: (mesh) => instances(mesh).filter(({ instance }) => instance.listener_port),
    changes: {
      'another listener_port': ({ instance }) => (instance.listener_port += 300),
      'peers_from_control_nodes toggled': ({ instance }) =>
        (instance.peers_from_control_nodes = instance.peers_from_control_nodes ? undefined : true),
    },
  },
  {
    field: 'instance',
    places: instances,
    changes: {
      'the short host name': ({ mesh, node, instance }) => renameInstance(mesh, instance, node.name),
      'a misspelt host name': ({ mesh, node, instance }) =>
        renameInstance(mesh, instance, node.host.replace('mesh', 'mseh')),
      'the other node_type': ({ instance }) =>
        (instance.node_type = instance.node_type === 'hop' ? 'execution' : 'hop'),
      'no peers': ({ instance }) => delete instance.peers,
      'a capacity': ({ instance }) => (instance.capacity_adjustment = 0.5),
    },
  },
];

const pinOf = ({ host }) => fingerprintOf(issue(host).cert);
const oldPinOf = ({ host }) => fingerprintOf(issue(host, { days: [-400, -35] }).cert);
