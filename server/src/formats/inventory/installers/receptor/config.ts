import { entriesOf, get, listOf, toYaml, type Json } from '../../../../syntax';
import type { Host } from '../../build';
import { withoutSecrets } from '../../values';
import { scalarText, type InstallerInventory } from '../installer-inventory';
import { addressOf, idOf } from './nodes';
import { VARIABLES } from './variables';

const UNKNOWN = '(known at run time)';

/** The receptor.conf that the role writes for a host. */
export function generatedConfig(inventory: InstallerInventory, host: Host): string {
  const unknown = new Set<string>();
  const text = (name: string, fallback = VARIABLES[name]?.default as string | undefined): string =>
    inventory.text(host, name, fallback) ?? UNKNOWN;
  const flag = (name: string): boolean => {
    const fallback = VARIABLES[name]?.default === true;
    const value = inventory.flag(host, name, fallback);
    if (value === undefined) unknown.add(name);
    return value ?? fallback;
  };
  const collection = (name: string): ReturnType<typeof get> => {
    const value = inventory.variable(host, name)?.value;
    if (value?.type === 'unknown') unknown.add(name);
    return value;
  };
  const id = idOf(inventory, host) ?? UNKNOWN;
  const [keys, folder, hasTls] = [text('receptor_worksign_key_dir'), text('receptor_tls_dir'), flag('receptor_tls')];
  const authority = text('receptor_ca_certfile', `${text('receptor_tls_ca_dir', `${folder}/ca`)}/mesh-CA.crt`);
  const own = {
    cert: text('receptor_tls_certfile', `${folder}/${id}.crt`),
    key: text('receptor_tls_keyfile', `${folder}/${id}.key`),
  };
  const tls = (name: string): Record<string, Json> => (hasTls ? { tls: name } : {});
  const work = (entry: string, name: string): Json[] =>
    entriesOf(collection(name)).map(({ name: worktype, value }) => ({
      [entry]: {
        worktype,
        ...Object.fromEntries(entriesOf(value).map((field) => [field.name, withoutSecrets(field.name, field.value)])),
      },
    }));
  const socket = `${text('receptor_socket_dir')}/${text('receptor_control_filename')}`;
  const entries: (Json | false)[] = [
    { node: { id } },
    flag('receptor_sign') && {
      'work-signing': {
        privatekey: text('receptor_worksign_private_keyfile', `${keys}/work_private_key.pem`),
        tokenexpiration: '1m',
      },
    },
    flag('receptor_verify') && {
      'work-verification': { publickey: text('receptor_worksign_public_keyfile', `${keys}/work_public_key.pem`) },
    },
    { 'log-level': text('receptor_log_level') },
    { 'control-service': { service: 'control', filename: socket, permissions: 0o660, ...tls('tls_server') } },
    hasTls && {
      'tls-server': {
        name: 'tls_server',
        ...own,
        clientcas: authority,
        requireclientcert: true,
        mintls13: flag('receptor_mintls13'),
      },
    },
    hasTls && {
      'tls-client': {
        name: 'tls_client',
        ...own,
        rootcas: authority,
        insecureskipverify: false,
        mintls13: flag('receptor_mintls13'),
      },
    },
    flag('receptor_local_only')
      ? 'local-only'
      : flag('receptor_listener') && {
          [`${text('receptor_protocol')}-listener`]: {
            port: inventory.wholeNumber(host, 'receptor_port', 27199) ?? UNKNOWN,
            ...tls('tls_server'),
          },
        },
    ...listOf(collection('receptor_peers')).map((peer) => ({
      [`${scalarText(get(peer, 'protocol')) ?? UNKNOWN}-peer`]: {
        address: addressOf(peer)?.replace(/\/\/.*@/, '//') ?? UNKNOWN,
        redial: true,
        ...tls('tls_client'),
      },
    })),
    ...work('work-command', 'receptor_work_commands'),
    ...work('work-kubernetes', 'receptor_kubernetes_commands'),
  ];
  const notes = [...unknown].map((name) => `# ${name} is known only at run time, and is shown at its default.\n`);
  return (
    notes.join('') +
    entries
      .filter(Boolean)
      .map((entry) => toYaml([entry]))
      .join('\n')
      .replace('permissions: 432', 'permissions: 0660')
  );
}
