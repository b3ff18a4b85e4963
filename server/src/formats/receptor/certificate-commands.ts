import { isIpAddress } from '../../core';

/** Names come from the user's files, and the commands get pasted into a shell. */
const shellWord = (text: string): string => (/^[\w.:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** Receptor's own command that makes a mesh's certificate authority. */
export const AUTHORITY_COMMAND =
  'receptor --cert-init commonname=mesh-CA bits=4096 outcert=mesh-CA.crt outkey=mesh-CA.key';

/** Receptor's own commands that issue a node's certificate. `hosts` are the names and addresses that are dialled. */
export function certificateCommands(id: string, hosts: readonly string[]): string[] {
  const name = shellWord(id);
  const names = hosts.map((host) => `${isIpAddress(host) ? 'ipaddress' : 'dnsname'}=${shellWord(host)}`);
  const request = [`commonname=${name}`, `nodeid=${name}`, ...names, `outreq=${name}.req`, `outkey=${name}.key`];
  return [
    `receptor --cert-makereq bits=2048 ${request.join(' ')}`,
    `receptor --cert-signreq req=${name}.req cacert=mesh-CA.crt cakey=mesh-CA.key outcert=${name}.crt`,
  ];
}
