import { generateKeyPairSync } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { stringify } from 'yaml';
import { certificate } from '../certificates';
import { json } from './replies';

/** A gzipped tar of entries with a `path`, and a `text` or any of a header's fields. */
export function tarOf(entries) {
  const blocks = entries.flatMap(({ text = '', ...fields }) => {
    const body = Buffer.from(text);
    const header = new Header({ type: 'File', mode: 0o644, size: body.length, mtime: new Date(), ...fields });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** With a new key each time, and labelled as HTML, as AWX's is. */
export function bundleOf(state, instance) {
  const { hostname, node_type } = instance;
  if (instance.managed) return json(400, { msg: 'Install bundle can only be generated for execution or hop nodes.' });
  const issuer = (state.authority ??= certificate('mesh CA'));
  const { cert, key } = certificate(hostname, { issuer, ids: [hostname], names: [hostname] });
  const port = state.addressOf(instance)?.port;
  const runner = { command: 'ansible-runner', params: 'worker', allowruntimeparams: true, verifysignature: true };
  const peers = state
    .peersOf(instance)
    .map(({ address, port }) => ({ address: `${address}:${port}`, protocol: 'tcp' }));
  const variables = {
    receptor_verify: true,
    receptor_tls: true,
    ...(node_type === 'execution' && { receptor_work_commands: { 'ansible-runner': runner } }),
    custom_worksign_public_keyfile: 'receptor/work_public_key.pem',
    custom_tls_certfile: 'receptor/tls/receptor.crt',
    custom_tls_keyfile: 'receptor/tls/receptor.key',
    custom_ca_certfile: 'receptor/tls/ca/mesh-CA.crt',
    receptor_listener: Boolean(port),
    ...(port && { receptor_port: port, receptor_protocol: 'tcp' }),
    ...(peers.length > 0 && { receptor_peers: peers }),
  };
  const files = {
    'inventory.yml': stringify({
      all: { hosts: { 'remote-execution': { ansible_host: hostname, ansible_user: '<username>' } } },
    }),
    'group_vars/all.yml': stringify(variables),
    'install_receptor.yml': stringify([{ hosts: 'all', tasks: [{ import_role: { name: 'ansible.receptor.setup' } }] }]),
    'requirements.yml': stringify({ collections: [{ name: 'ansible.receptor', version: '2.0.3' }] }),
    'receptor/tls/receptor.key': key,
    'receptor/tls/receptor.crt': cert,
    'receptor/tls/ca/mesh-CA.crt': issuer.cert,
    'receptor/work_public_key.pem': generateKeyPairSync('rsa', { modulusLength: 1024 }).publicKey.export({
      type: 'spki',
      format: 'pem',
    }),
  };
  const entries = Object.entries(files).map(([path, text]) => ({ path: `${hostname}_install_bundle/${path}`, text }));
  return { status: 200, type: 'text/html; charset=utf-8', body: tarOf(entries) };
}
