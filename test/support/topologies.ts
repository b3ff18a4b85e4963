// Meshes of many shapes, as the files that describe them.

import { CONTROL } from './graphs';

const EXECUTION_WORK = CONTROL.replace('local', 'ansible-runner');
const LISTENER = '- tcp-listener:\n    port: 27199';

/** A peer is a name, or a name and a port. */
function peerEntry(peer: string): string {
  const [name, port = '27199'] = peer.split(':');
  return `- tcp-peer:\n    address: ${name}.example.com:${port}`;
}

function nodeFile(name: string, peers: string[], ...entries: string[]): Record<string, string> {
  const head = [`- node:\n    id: ${name}.example.com`, '- control-service:\n    filename: /run/receptor.sock'];
  return { [`nodes/${name}/receptor.conf`]: [...head, ...peers.map(peerEntry), ...entries, ''].join('\n') };
}

export const control = (name: string, ...peers: string[]) => nodeFile(name, peers, LISTENER, CONTROL);
export const hop = (name: string, ...peers: string[]) => nodeFile(name, peers, LISTENER);
export const worker = (name: string, ...peers: string[]) => nodeFile(name, peers, EXECUTION_WORK);

export const filesOf = (...parts: (Record<string, string> | Record<string, string>[])[]): Record<string, string> =>
  Object.assign({}, ...parts.flat());

export const within = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

const times = <T>(count: number, make: (number: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index + 1));

export const workers = (prefix: string, count: number, ...peers: string[]) =>
  times(count, (number) => worker(`${prefix}${number}`, ...peers));

const site = (name: string, size: number, ...peers: string[]) =>
  filesOf(hop(`${name}-hop`, ...peers), workers(`${name}-exec`, size, `${name}-hop`));

/** A node's file with a firewall rule that rejects all that is sent to another node. */
export function blocking(file: Record<string, string>, target: string): Record<string, string> {
  const rule = `    firewallrules:\n      - action: reject\n        tonode: ${target}.example.com\n- control-service`;
  return Object.fromEntries(
    Object.entries(file).map(([path, text]) => [path, text.replace('- control-service', rule)]),
  );
}

export const INSTALLER_INVENTORY = `[automationcontroller]
ctl[1:3].example.com

[automationcontroller:vars]
node_type=control

[execution_nodes]
hop1.example.com node_type=hop peers=automationcontroller
exec1.example.com peers=hop1.example.com ansible_password=hunter2-secret
exec2.example.com peers=hop1.example.com

[database]
db.example.com

[all:vars]
admin_password="{{ admin }}"
pg_host='db.example.com'
pg_password="{{ pg }}"
`;

export const INSTANCES = `controller_instances:
  - hostname: dmz-hop.example.com
    node_type: hop
    listener_port: 27199
    peers_from_control_nodes: true
  - hostname: exec1.example.com
    node_type: execution
    peers: [dmz-hop.example.com]
  - hostname: exec2.example.com
    node_type: execution
    peers: [dmz-hop.example.com]
  - hostname: near.example.com
    node_type: execution
    listener_port: 27199
    peers_from_control_nodes: true
`;

export const SHAPES: Record<string, Record<string, string>> = {
  'no hop and 200 leaves': filesOf(control('ctl'), workers('exec', 198, 'ctl'), worker('exec199', 'ctl:27190')),
  'a chain of hops': filesOf(
    control('ctl', 'hop1'),
    times(6, (number) => hop(`hop${number}`, ...(number < 6 ? [`hop${number + 1}`] : []))),
    workers('mid', 4, 'hop3'),
    workers('far', 8, 'hop6'),
    worker('far9', 'hop6:27190'),
  ),
  'pairs of hops that serve the same leaves': filesOf(
    control('ctl1', 'ctl2', 'ctl3'),
    control('ctl2', 'ctl3'),
    control('ctl3'),
    ...['east', 'west'].flatMap((name) => [
      hop(`${name}-a`, 'ctl1', 'ctl2', 'ctl3'),
      hop(`${name}-b`, 'ctl1', 'ctl2', 'ctl3'),
      workers(`${name}-exec`, 12, `${name}-a`, `${name}-b`),
    ]),
  ),
  'several islands': filesOf(
    control('ctl', 'main-hop'),
    site('main', 6),
    site('lab', 4),
    site('old', 3),
    workers('edge', 5, 'gateway'),
    workers('spare', 3),
  ),
  'long and non-Latin names': filesOf(
    control('controller-production-frankfurt-primary-01', 'WWW-MMM-WAREHOUSE-DMZ-HOP'),
    hop('WWW-MMM-WAREHOUSE-DMZ-HOP'),
    workers('execution-node-for-the-payments-platform-', 3, 'WWW-MMM-WAREHOUSE-DMZ-HOP'),
    hop('шлюз-мощный', 'WWW-MMM-WAREHOUSE-DMZ-HOP'),
    workers('東京実行ノード', 3, 'шлюз-мощный'),
    worker('عقدة-تنفيذ', 'шлюз-мощный'),
  ),
  'faults deep in a large mesh': filesOf(
    control('ctl', ...times(4, (region) => `region${region}`)),
    times(4, (region) => hop(`region${region}`)),
    times(40, (number) => site(`site${number}`, 8, `region${(number % 4) + 1}`)),
    worker('site17-exec3', 'site17-hop:27190'),
    worker('site39-exec8', 'site39-hop:2719'),
  ),
  'links between equals': filesOf(
    control('ctl1', 'ctl2:27190', 'hop-a'),
    control('ctl2', 'hop-a', 'hop-b'),
    hop('hop-a', 'hop-b'),
    hop('hop-b'),
    workers('a', 3, 'hop-a'),
    workers('both', 4, 'hop-a', 'hop-b'),
    worker('b1', 'hop-b', 'hop-a:1'),
  ),
  'a firewall': filesOf(
    control('ctl', 'hop1', 'hop2'),
    blocking(hop('hop1'), 'exec1'),
    blocking(hop('hop2'), 'standby'),
    workers('exec', 4, 'hop1'),
    worker('standby', 'hop1', 'hop2'),
  ),
  'a hop that is cut off': filesOf(control('ctl', 'big-hop:27190', 'small-hop'), site('big', 190), site('small', 5)),
  "AWX's own node": { 'instances.yml': INSTANCES },
  'an installer inventory': { inventory: INSTALLER_INVENTORY },
};
