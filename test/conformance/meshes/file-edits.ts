import { X509Certificate } from 'node:crypto';
import { authority, issue, MESH_CA, OTHER_CA, requestOf, signingKeys } from './keys';
import { nodes, nodesWith, type Edit } from './places';

const SERVER_ONLY = ['1.3.6.1.5.5.7.3.1'];

const meshCa = () => authority(MESH_CA).cert;
const otherCa = () => authority(OTHER_CA).cert;
const asDer = (cert: string) => new X509Certificate(cert).raw.toString('latin1');

const reissued =
  (options) =>
  ({ node }) =>
    Object.assign(node, issue(node.host, options));

function swapCertAndKey({ node }) {
  for (const entry of [node.tlsServer, node.tlsClient]) Object.assign(entry, { cert: entry.key, key: entry.cert });
}

export const fileEdits: Edit[] = [
  {
    field: 'certificate file',
    places: nodes,
    changes: {
      empty: ({ node }) => (node.cert = ''),
      'a request': ({ node }) => (node.cert = requestOf(node.host)),
      DER: ({ node }) => (node.cert = asDer(issue(node.host).cert)),
      'swapped with the key': swapCertAndKey,
      "another node's": ({ node, other }) => Object.assign(node, issue(other.host)),
      'followed by the CA': ({ node }) => (node.cert += meshCa()),
      'with Windows line ends': ({ node }) => (node.cert = node.cert.replaceAll('\n', '\r\n')),
    },
  },
  {
    field: 'certificate',
    places: nodes,
    changes: {
      expired: reissued({ days: [-400, -35] }),
      'not yet valid': reissued({ days: [3000, 3650] }),
      "another CA's": reissued({ ca: OTHER_CA }),
      'without host names': reissued({ names: [] }),
      'for servers only': reissued({ usages: SERVER_ONLY }),
      'with a wildcard': reissued({ names: ['*.mesh.test'] }),
      renewed: reissued({ days: [-1, 3000] }),
    },
  },
  {
    field: 'CA file',
    places: nodes,
    changes: {
      empty: ({ node }) => (node.ca = ''),
      glued: ({ node }) => (node.ca = meshCa().trimEnd() + otherCa()),
      DER: ({ node }) => (node.ca = asDer(meshCa())),
      'another CA': ({ node }) => (node.ca = otherCa()),
      'two CAs': ({ node }) => (node.ca = otherCa() + meshCa()),
      'with a comment': ({ node }) => (node.ca = `# The CA of the mesh\n${meshCa()}`),
    },
  },
  {
    field: 'public key',
    places: nodesWith('publicKey'),
    changes: {
      'another key': ({ node }) => (node.publicKey = signingKeys('other').publicKey),
      'a certificate': ({ node }) => (node.publicKey = meshCa()),
      empty: ({ node }) => (node.publicKey = ''),
      'no last line break': ({ node }) => (node.publicKey = node.publicKey.trimEnd()),
    },
  },
];
