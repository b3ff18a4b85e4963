import { BREAKS_LINK, quote, series, SETTINGS_FILE } from '../../core';
import type { LinkRule, MeshRule } from '../model';
import { dialling, listening, nodeFile } from './examples';
import { changing, here, removing, see } from './helpers';

export const dialsItself: LinkRule = {
  id: 'mesh/dials-itself',
  severity: 'error',
  effect: BREAKS_LINK,
  reason: "The peer's address leads back to the node itself, which refuses a connection from its own ID.",
  bad: nodeFile('hop1', listening(), dialling()),
  good: nodeFile('hop1', listening(), dialling('hop2:27199')),
  judge({ from, to, peer }) {
    if (from !== to) return undefined;
    return {
      ...here(peer.host),
      message: `${quote(peer.host.value ?? '')} is this node itself, ${quote(from.name)}, so the link never forms. Dial another node, or remove the peer.`,
      fixes: removing(peer, 'Remove the peer'),
    };
  },
};

export const misspeltPeer: LinkRule = {
  id: 'mesh/misspelt-peer',
  severity: 'warning',
  effect: BREAKS_LINK,
  reason:
    'No node of the mesh has the host name that the peer dials, and one has a name that is a typing slip away. Names in a series, such as `hop1` and `hop2`, are not taken for slips.',
  bad: nodeFile('hop1.example.com', listening()) + nodeFile('exec1', dialling('hop1.exmaple.com:27199')),
  good: nodeFile('hop1.example.com', listening()) + nodeFile('exec1', dialling('hop1.example.com:27199')),
  judge({ target, peer, meantName }) {
    if (meantName === undefined) return undefined;
    return {
      ...here(peer.host),
      message: `No node is named ${quote(peer.host.value ?? '')}, so this peer most likely never connects. Did you mean ${quote(meantName)}?`,
      related: see(target.id, `${quote(meantName)} is defined here`),
      fixes: changing(peer.host, meantName, `Dial ${meantName}`),
    };
  },
};

const inTwoFolders = (second: string): string =>
  nodeFile('hop1', listening()).replace('hop1/', 'lab/hop1/') +
  nodeFile('exec1', dialling()).replace('exec1/', `${second}/exec1/`);

export const peerInOtherMesh: MeshRule = {
  id: 'mesh/peer-in-other-mesh',
  severity: 'information',
  reason:
    'The dialled node has a file only in what is taken for another mesh, so the link is not checked. `meshes` in `.meshwright.yml` says which files belong together.',
  bad: inTwoFolders('prod'),
  good: inTwoFolders('lab'),
  *check({ name, outside }) {
    for (const { peer, elsewhere } of outside) {
      if (elsewhere.length === 0) continue;
      yield {
        ...here(peer.host),
        message: `${quote(peer.host.value ?? '')} has a file only in ${series(elsewhere.map(quote), 'and', 3)}, and this file is in the mesh ${quote(name)}, so the link is not checked. If they are one mesh, say so under "meshes" in ${SETTINGS_FILE}.`,
      };
    }
  },
};
