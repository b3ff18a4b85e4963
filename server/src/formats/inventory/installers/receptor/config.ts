import { entriesOf, get, listOf, toYaml, type Json, type Value } from '../../../../syntax';
import type { Host } from '../../build';
import { withoutSecrets } from '../../values';
import { scalarText, type InstallerInventory } from '../installer-inventory';
import { idOf } from './nodes';
import { addressOf, withoutLogin } from './peers';
import { VARIABLES } from './variables';

const UNKNOWN = '(known at run time)';

/** One host's variables, with the role's defaults. */
class RoleVariables {
  /** The switches and collections that are shown at their defaults, since their values are not known. */
  readonly guessed = new Set<string>();

  constructor(
    readonly inventory: InstallerInventory,
    readonly host: Host,
  ) {}

  text(name: string, fallback = VARIABLES[name]?.default as string | undefined): string {
    return this.inventory.text(this.host, name, fallback) ?? UNKNOWN;
  }

  flag(name: string): boolean {
    const fallback = VARIABLES[name]?.default === true;
    const value = this.inventory.flag(this.host, name, fallback);
    if (value === undefined) this.guessed.add(name);
    return value ?? fallback;
  }

  collection(name: string): Value | undefined {
    const value = this.inventory.variable(this.host, name)?.value;
    if (value?.type === 'unknown') this.guessed.add(name);
    return value;
  }
}

/** The receptor.conf that the role writes for a host. */
export function generatedConfig(inventory: InstallerInventory, host: Host): string {
  const variables = new RoleVariables(inventory, host);
  const id = idOf(inventory, host) ?? UNKNOWN;
  const hasTls = variables.flag('receptor_tls');
  const serverTls: TlsSetting = hasTls ? { tls: 'tls_server' } : {};
  const clientTls: TlsSetting = hasTls ? { tls: 'tls_client' } : {};
  const socket = `${variables.text('receptor_socket_dir')}/${variables.text('receptor_control_filename')}`;
  const entries: Json[] = [
    { node: { id } },
    ...signingEntries(variables),
    { 'log-level': variables.text('receptor_log_level') },
    { 'control-service': { service: 'control', filename: socket, permissions: 0o660, ...serverTls } },
    ...(hasTls ? tlsEntries(variables, id) : []),
    ...listenerEntries(variables, serverTls),
    ...peerEntries(variables, clientTls),
    ...workEntries('work-command', variables.collection('receptor_work_commands')),
    ...workEntries('work-kubernetes', variables.collection('receptor_kubernetes_commands')),
  ];

  const notes = [...variables.guessed].map(
    (name) => `# ${name} is known only at run time, and is shown at its default.\n`,
  );
  const yaml = entries.map((entry) => toYaml([entry])).join('\n');
  // The role writes the socket's mode in octal.
  return notes.join('') + yaml.replace('permissions: 432', 'permissions: 0660');
}

type TlsSetting = Record<string, string>;

function signingEntries(variables: RoleVariables): Json[] {
  const folder = variables.text('receptor_worksign_key_dir');
  const entries: Json[] = [];
  if (variables.flag('receptor_sign')) {
    const privatekey = variables.text('receptor_worksign_private_keyfile', `${folder}/work_private_key.pem`);
    entries.push({ 'work-signing': { privatekey, tokenexpiration: '1m' } });
  }
  if (variables.flag('receptor_verify')) {
    const publickey = variables.text('receptor_worksign_public_keyfile', `${folder}/work_public_key.pem`);
    entries.push({ 'work-verification': { publickey } });
  }
  return entries;
}

function tlsEntries(variables: RoleVariables, id: string): Json[] {
  const folder = variables.text('receptor_tls_dir');
  const caFolder = variables.text('receptor_tls_ca_dir', `${folder}/ca`);
  const ca = variables.text('receptor_ca_certfile', `${caFolder}/mesh-CA.crt`);
  const cert = variables.text('receptor_tls_certfile', `${folder}/${id}.crt`);
  const key = variables.text('receptor_tls_keyfile', `${folder}/${id}.key`);
  const mintls13 = variables.flag('receptor_mintls13');
  return [
    { 'tls-server': { name: 'tls_server', cert, key, clientcas: ca, requireclientcert: true, mintls13 } },
    { 'tls-client': { name: 'tls_client', cert, key, rootcas: ca, insecureskipverify: false, mintls13 } },
  ];
}

function listenerEntries(variables: RoleVariables, tls: TlsSetting): Json[] {
  if (variables.flag('receptor_local_only')) return ['local-only'];
  if (!variables.flag('receptor_listener')) return [];
  const port = variables.inventory.wholeNumber(variables.host, 'receptor_port', 27199) ?? UNKNOWN;
  return [{ [`${variables.text('receptor_protocol')}-listener`]: { port, ...tls } }];
}

function peerEntries(variables: RoleVariables, tls: TlsSetting): Json[] {
  return listOf(variables.collection('receptor_peers')).map((peer) => {
    const protocol = scalarText(get(peer, 'protocol')) ?? UNKNOWN;
    const address = withoutLogin(addressOf(peer) ?? UNKNOWN);
    return { [`${protocol}-peer`]: { address, redial: true, ...tls } };
  });
}

function workEntries(kind: string, commands: Value | undefined): Json[] {
  return entriesOf(commands).map(({ name: worktype, value }) => {
    const fields = entriesOf(value).map((field) => [field.name, withoutSecrets(field.name, field.value)] as const);
    return { [kind]: { worktype, ...Object.fromEntries(fields) } };
  });
}
