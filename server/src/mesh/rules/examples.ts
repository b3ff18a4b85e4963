// These functions write the files that the mesh rules show as their bad and good examples.

const indented = (fields: string): string => (fields ? `\n${fields.replace(/^/gm, '    ')}` : '');

export const nodeFile = (name: string, ...entries: readonly string[]): string =>
  `#- ${name}/receptor.conf\n- node: ${name}\n- control-service:\n    filename: /run/receptor.sock\n${entries.join('\n')}\n`;

export const entry = (name: string, fields: string): string => `- ${name}:${indented(fields)}`;

export const listening = (fields = '', kind = 'tcp'): string =>
  entry(`${kind}-listener`, `port: 27199${fields && `\n${fields}`}`);

export const dialling = (address = 'hop1:27199', fields = '', kind = 'tcp'): string =>
  entry(`${kind}-peer`, `address: ${address}${fields && `\n${fields}`}`);

export const TLS_SERVER: string = entry(
  'tls-server',
  'name: mesh\ncert: /etc/receptor/hop1.crt\nkey: /etc/receptor/hop1.key',
);

export const TLS_CLIENT: string = entry('tls-client', 'name: mesh\ncert: ""\nkey: ""\nrootcas: /etc/receptor/ca.crt');

export const tlsListener = (serverFields = ''): string => `${TLS_SERVER}${serverFields}\n${listening('tls: mesh')}`;

export const TLS_PEER: string = `${TLS_CLIENT}\n${dialling('hop1:27199', 'tls: mesh')}`;

/** A hop that listens, and an execution node that dials it. */
export const pair = (hop: string, worker: string): string => nodeFile('hop1', hop) + nodeFile('exec1', worker);

const runner = (worktype: string, more = ''): string =>
  entry(
    'work-command',
    `worktype: ${worktype}\ncommand: ansible-runner\nparams: worker\nallowruntimeparams: true${more}`,
  );
export const SIGNING: string = entry('work-signing', 'privatekey: key.pem\ntokenexpiration: 1m');

export const controlExample = (...more: readonly string[]): string =>
  nodeFile('control1', dialling('exec1:27199'), runner('local'), ...more);
export const workerExample = (fields = '', ...more: readonly string[]): string =>
  nodeFile('exec1', listening(), runner('ansible-runner', fields), ...more);
