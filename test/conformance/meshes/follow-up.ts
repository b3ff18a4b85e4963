// What a refactoring leaves for the operator to do on the machines.
import { dirname } from 'node:path';
import { entriesOf } from './awx';
import { authority, fingerprintOf, issue, MESH_CA, signingKeys } from './keys';
import { CA_FILE, ETC, hostOf, PUBLIC_KEY_FILE, type Deployment } from './model';

export const NEW_NAME = hostOf('fresh1');

/** The node gets its new name in DNS, and a new certificate if the notes give the command for one. */
export function reissueCertificate(deployment: Deployment, { node, notes }): Deployment {
  const next = structuredClone(deployment);
  next.machines[node].names.push(NEW_NAME);
  issueAsTold(next, node, notes.join('\n'));
  return next;
}

export function removeNode(deployment: Deployment, { node }): Deployment {
  const without = (byPath) =>
    Object.fromEntries(Object.entries(byPath).filter(([path]) => path.split('/')[0] !== node));
  const { files, keys, machines } = deployment;
  return { ...deployment, files: without(files), keys: without(keys), machines: without(machines) };
}

/** The new file's comment gives the command for its certificate. */
export function installNode(deployment: Deployment, { created }): Deployment {
  const next = structuredClone(deployment);
  const node = dirname(created);
  const configuration = next.files[created];
  const type = entriesOf(configuration, /^work-command$/).length > 0 ? 'execution' : 'hop';
  next.machines[node] = { address: '192.0.2.99', names: [NEW_NAME], type };
  next.files[`${node}/${CA_FILE}`] = authority(MESH_CA).cert;
  if (type === 'execution') next.files[`${node}/${PUBLIC_KEY_FILE}`] = signingKeys('mesh').publicKey;
  issueAsTold(next, node, configuration);
  return next;
}

/** Issues what the "--cert-makereq" command in `advice` asks for, and puts it where the node looks for it. */
function issueAsTold({ files, keys }: Deployment, node: string, advice: string) {
  const [command] = /--cert-makereq .*/.exec(advice) ?? [];
  if (!command) return;
  const [, id] = /nodeid=(\S+)/.exec(command);
  const names = [...command.matchAll(/(?:dnsname|ipaddress)=(\S+)/g)].map(([, name]) => name);
  const { cert, key } = issue(id, { names });
  const [entry] = entriesOf(files[`${node}/receptor.conf`], /^tls-/).filter((each) => each.cert);
  const certPath = entry.cert.replace(ETC, node);
  if (files[certPath]) replacePins(files, files[certPath], cert);
  files[certPath] = cert;
  keys[entry.key.replace(ETC, node)] = key;
}

function replacePins(files, oldCert: string, newCert: string) {
  for (const path of Object.keys(files)) {
    files[path] = files[path].replaceAll(fingerprintOf(oldCert), fingerprintOf(newCert));
  }
}
