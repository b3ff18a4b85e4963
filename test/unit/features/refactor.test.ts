import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { refactor } from '../../../server/src/features';
import { meshesOf } from '../../../server/src/mesh';
import { networkOf } from '../../../server/src/mesh/reach';
import { reachabilityOf } from '../../../server/src/topology';
import { startServer } from '../../support/lsp';
import { options } from '../../support/properties';
import { applyFix, diagnosticsOf, isLoud, parseFixture, ROOT, workspaceOf } from '../../support/workspace';

const filesOf = (fixture) => (typeof fixture === 'string' ? parseFixture(fixture).files : fixture);
const problemsIn = (files) =>
  diagnosticsOf(workspaceOf(files))
    .filter(isLoud)
    .map(({ message }) => message);

function turnOf(fixture, kind, path, answers): Record<string, never> & { refusal?; question?; result? } {
  return refactor(workspaceOf(filesOf(fixture)), kind, { path: `${ROOT}/${path}`, offset: 0 }, answers) as never;
}

function applied(files, { edits, moves }) {
  return moves.reduce((moved, rename) => applyFix(moved, { edits: [], rename }), applyFix(files, { edits }));
}

/** Runs a refactoring of a sound mesh, which must stay sound. */
function run(fixture, kind, path, ...answers) {
  const before = filesOf(fixture);
  expect(problemsIn(before)).toEqual([]);
  const turn = turnOf(before, kind, path, answers);
  expect(turn.refusal ?? turn.question).toBeUndefined();
  const files = applied(before, turn.result);
  expect(problemsIn(files)).toEqual([]);
  return { files, text: (name) => files.get(name), notes: turn.result.notes.join('\n') };
}

const refusalOf = (fixture, kind, path, ...answers) => turnOf(fixture, kind, path, answers).refusal;
const choicesOf = (fixture, kind, path, ...answers) =>
  turnOf(fixture, kind, path, answers).question.choices.map(({ label }) => label);

const SERVICE = '- control-service: {service: control, filename: /run/r.sock}';
const work = (type) =>
  `- work-command: {worktype: ${type}, command: ansible-runner, params: worker, allowruntimeparams: true}`;
const tls = (id) => `- tls-server: {name: s, cert: /tls/${id}.crt, key: /tls/${id}.key, clientcas: /tls/ca.crt}
- tls-client: {name: c, cert: /tls/${id}.crt, key: /tls/${id}.key, rootcas: /tls/ca.crt}`;

const FILES = `#- ctl.conf
- node:
    id: ctl
    firewallrules:
      - {action: reject, fromnode: hop1, toservice: ssh}
${SERVICE}
${tls('ctl')}
- tcp-peer: {address: "hop1:27199", tls: c} # the main hop
- ws-peer: {address: "wss://hop2:8080/hop1", tls: c, cost: 3}
${work('local')}
#- hop1.conf
- node: {id: hop1}
${SERVICE}
${tls('hop1')}
- tcp-listener:
    port: 27199 # opened in ticket 12
    tls: s
#- hop2.conf
- node: {id: hop2}
${SERVICE}
${tls('hop2')}
- ws-listener:
    port: 8080
    path: /hop1
    tls: s
    cost: 3
    allowedpeers:
      - ctl # the control node
#- exec1.conf
- node: {id: exec1}
${SERVICE}
${tls('exec1')}
- tcp-peer:
    address: hop1:27199
    tls: c
    allowedpeers: [hop1]
${work('ansible-runner')}
`;

const INSTANCES = `#- awx.yml
controller_instances:
  - hostname: hop1
    node_type: hop
    listener_port: 27199
    peers_from_control_nodes: true
  - { hostname: hop2, node_type: hop, listener_port: 27199, peers_from_control_nodes: true }
  - hostname: exec1
    node_type: execution
    peers:
      - hop1 # nearest
  - { hostname: exec2, node_type: execution, peers: [hop1, hop2] }
controller_instance_groups:
  - { name: edge, instances: [exec1, exec2] }
`;

const RPM = `#- inventory
[automationcontroller]
ctl.example.com peers=hops

[hops]
hop1.example.com
hop2.example.com

[execution_nodes]
hop1.example.com node_type=hop # Berlin
hop2.example.com node_type=hop
exec1.example.com peers=hop1.example.com
exec2.example.com peers='hop1.example.com,hop2.example.com'

[instance_group_edge]
exec1.example.com
exec2.example.com

[all:vars]
admin_password=a-long-secret
pg_host=db.example.com
pg_database=awx
pg_username=awx
pg_password=a-long-secret
#- host_vars/hop1.example.com/main.yml
rack: 4
`;

const CONTAINERIZED = `#- inventory
[automationcontroller]
ctl.example.com receptor_peers='["hop1.example.com","hop2.example.com"]'

[execution_nodes]
hop1.example.com receptor_type=hop # Berlin
hop2.example.com receptor_type=hop
exec1.example.com receptor_peers='["hop1.example.com"]'

[all:vars]
postgresql_admin_password=a-long-secret
controller_pg_host=db.example.com
`;

const COLLECTION = `#- hosts.yml
all:
  vars:
    receptor_verify: false
  hosts:
    ctl:
      receptor_listener: false
      receptor_peers:
        - { host: hop1, port: 27199, protocol: tcp }
        - { host: hop2, port: 27300, protocol: tcp }
    hop1: # Berlin
    hop2:
      receptor_port: 27300
    exec1:
      receptor_listener: false
      receptor_peers:
        - address: hop1:27199
          protocol: tcp
`;

const SOURCES = { FILES, INSTANCES, RPM, CONTAINERIZED, COLLECTION };

describe('rename', () => {
  test('changes the id, peers, allowedpeers and firewall rules, and names what it left', () => {
    const { text, notes } = run(FILES, 'renameNode', 'hop1.conf', 'relay');
    expect(text('hop1.conf')).toContain('{id: relay}');
    expect(text('ctl.conf')).toContain('fromnode: relay,');
    expect(text('ctl.conf')).toContain('{address: "relay:27199", tls: c} # the main hop');
    expect(text('ctl.conf')).toContain('wss://hop2:8080/hop1');
    expect(text('exec1.conf')).toContain('allowedpeers: [relay]');
    expect(notes).toContain('Put it at /tls/hop1.crt');
    expect(notes).toContain('--cert-makereq bits=2048 commonname=relay nodeid=relay dnsname=relay outreq');
    expect(notes).toMatch(/"hop1" still stands at ctl.conf:9, hop1.conf:3/);
  });

  test('changes a nodecost key', () => {
    const fixture = FILES.replace('    cost: 3\n', '    nodecost: {ctl: 3}\n');
    expect(run(fixture, 'renameNode', 'ctl.conf', 'main').text('hop2.conf')).toContain('nodecost: {main: 3}');
  });

  test('changes instances, their peers and the members of groups', () => {
    const hop = run(INSTANCES, 'renameNode', 'awx.yml', 'hop1', 'relay');
    expect(hop.text('awx.yml')).toBe(filesOf(INSTANCES).get('awx.yml').replaceAll('hop1', 'relay'));
    expect(hop.notes).toContain('AWX cannot rename an instance');
    expect(run(INSTANCES, 'renameNode', 'awx.yml', 'exec1', 'e1').text('awx.yml')).toContain('instances: [e1, exec2]');
  });

  test.for(['RPM', 'CONTAINERIZED'])('changes each line of a host in the %s installer', (name) => {
    const { text } = run(SOURCES[name], 'renameNode', 'inventory', 'hop1.example.com', 'relay.example.com');
    expect(text('inventory')).toBe(filesOf(SOURCES[name]).get('inventory').replaceAll('hop1', 'relay'));
  });

  test('moves host_vars, also those that git ignores', () => {
    const fixture = `${RPM}#- .gitignore\nhost_vars\n`;
    const { files } = run(fixture, 'renameNode', 'inventory', 'hop1.example.com', 'relay.example.com');
    expect([...files.keys()]).toContain('host_vars/relay.example.com/main.yml');
  });

  test('changes the hosts and peers of ansible.receptor', () => {
    const { text } = run(COLLECTION, 'renameNode', 'hosts.yml', 'hop1', 'relay');
    expect(text('hosts.yml')).toBe(filesOf(COLLECTION).get('hosts.yml').replaceAll('hop1', 'relay'));
  });

  test('asks which name is meant where the id is not the inventory name', () => {
    const fixture = RPM.replace('node_type=hop #', 'node_type=hop routable_hostname=h1.example.net #');
    const rename = (old) => run(fixture, 'renameNode', 'inventory', 'hop1.example.com', old, 'new.example.com');
    expect(rename('h1.example.net').text('inventory')).toContain(
      'hop1.example.com node_type=hop routable_hostname=new.',
    );
    expect(rename('hop1.example.com').text('inventory')).toContain(
      'new.example.com node_type=hop routable_hostname=h1.',
    );
  });

  test('leaves another mesh alone', () => {
    const fixture = ['prod', 'staging'].map((name) => FILES.replaceAll('#- ', `#- ${name}/`)).join('');
    const { files } = run(fixture, 'renameNode', 'prod/hop1.conf', 'relay');
    const changed = [...files].filter(([path, text]) => filesOf(fixture).get(path) !== text).map(([path]) => path);
    expect(changed).toEqual(['prod/ctl.conf', 'prod/hop1.conf', 'prod/exec1.conf']);
  });

  test.for([
    ['a firewall pattern', FILES.replace('fromnode: hop1', 'fromnode: "/hop.*/"'), 'a firewall rule matches only one'],
    ['an anchor', FILES.replace('{id: hop1}', '{id: &me hop1, datadir: *me}'), 'YAML anchor'],
    ['a template', FILES.replace('address: hop1:27199', 'address: "hop1:{{ port }}"'), 'a template'],
  ])('refuses for %s', ([, fixture, why]) => {
    expect(refusalOf(fixture, 'renameNode', 'hop1.conf', 'relay')).toContain(why);
  });

  test('refuses for a range of hosts, and for a wildcard that would lose the host', () => {
    const rename = (fixture) => refusalOf(fixture, 'renameNode', 'inventory', 'hop1.example.com', 'relay');
    expect(rename(RPM.replace('hop1.example.com\nhop2.example.com', 'hop[1:2].example.com'))).toContain('a range');
    expect(rename(`${RPM}#- site.yml\n- hosts: "hop*.example.com"\n  tasks: []\n`)).toContain('only one of');
  });

  test.for(['hop2', 'yes', 'a b', 'localhost'])('asks again for the name "%s"', (name) => {
    expect(turnOf(FILES, 'renameNode', 'hop1.conf', [name]).question.problem).toBeDefined();
  });

  test("the editor's own rename works on an id", async () => {
    const server = await startServer(FILES);
    const at = { textDocument: { uri: server.uri('hop1.conf') }, position: { line: 0, character: 14 } };
    expect(await server.request('textDocument/prepareRename', at)).toMatchObject({ placeholder: 'hop1' });
    const files = server.applyAll(await server.request('textDocument/rename', { ...at, newName: 'relay' }));
    expect(files.get('exec1.conf')).toContain('address: relay:27199');
  });
});

describe('retire', () => {
  test('links a node that would be cut off, with the protocol, path, TLS, cost and allowedpeers that it needs', () => {
    expect(choicesOf(FILES, 'retireNode', 'hop1.conf')).toEqual(['exec1 dials hop2']);
    const { text, notes } = run(FILES, 'retireNode', 'hop1.conf', 'exec1 dials hop2');
    expect(text('exec1.conf')).toContain('- ws-peer:\n    address: wss://hop2:8080/hop1\n    tls: c\n    cost: 3');
    expect(text('exec1.conf')).not.toContain('tcp-peer');
    expect(text('hop2.conf')).toContain('      - ctl # the control node\n      - exec1');
    expect(text('ctl.conf')).toContain('\n# the main hop\n- ws-peer');
    expect(notes).toContain('Delete its own file, hop1.conf.');
    expect(notes).toContain('Remove the instance "hop1" from AWX.');
  });

  test('deprovisions an instance, and takes it out of peers and groups', () => {
    const hop = run(INSTANCES, 'retireNode', 'awx.yml', 'hop1', 'exec1 dials hop2').text('awx.yml');
    expect(hop).toContain('    peers_from_control_nodes: true\n    node_state: deprovisioning\n');
    expect(hop).toContain('    peers:\n      # nearest\n      - hop2\n');
    expect(hop).toContain('peers: [hop2] }');
    expect(run(INSTANCES, 'retireNode', 'awx.yml', 'exec1').text('awx.yml')).toContain('instances: [exec2]');
  });

  test('deprovisions a host of the RPM installer', () => {
    const { text } = run(
      RPM,
      'retireNode',
      'inventory',
      'hop1.example.com',
      'exec1.example.com dials hop2.example.com',
    );
    expect(text('inventory')).toContain('hop1.example.com node_state=deprovision');
    expect(text('inventory')).toContain(
      "exec1.example.com peers=hop2.example.com\nexec2.example.com peers='hop2.example.com'",
    );
  });

  test('deletes the line of a host of the containerized installer', () => {
    const answers = ['hop1.example.com', 'ctl.example.com dials exec1.example.com'];
    const text = run(CONTAINERIZED, 'retireNode', 'inventory', ...answers).text('inventory');
    expect(text).not.toContain('hop1');
    expect(text).toContain(`receptor_peers='["hop2.example.com","exec1.example.com"]'`);
    expect(text).toContain('# Berlin');
  });

  test('changes the peers of ansible.receptor', () => {
    const { text } = run(COLLECTION, 'retireNode', 'hosts.yml', 'hop1', 'exec1 dials hop2');
    expect(text('hosts.yml')).toContain(
      '      receptor_peers:\n        - address: hop2:27300\n          protocol: tcp\n',
    );
    expect(text('hosts.yml')).not.toContain('host: hop1');
  });

  test('asks once for many nodes', () => {
    const worker = FILES.slice(FILES.indexOf('#- exec1.conf'));
    const fixture = FILES + worker.replaceAll('exec1', 'exec2') + worker.replaceAll('exec1', 'exec3');
    const { text } = run(fixture, 'retireNode', 'hop1.conf', 'exec1 dials hop2', 'Link each to hop2');
    expect(text('hop2.conf')).toContain('- exec1\n      - exec2\n      - exec3');
  });

  test('refuses where no other link would form, and for the only control node', () => {
    const withoutTls = FILES.replace(tls('exec1'), '')
      .replace('hop1:27199\n    tls: c', 'hop1:27199')
      .replace('"hop1:27199", tls: c', '"hop1:27199"')
      .replace('ticket 12\n    tls: s', 'ticket 12');
    expect(refusalOf(withoutTls, 'retireNode', 'hop1.conf')).toContain('can make no other link');
    expect(refusalOf(FILES, 'retireNode', 'ctl.conf')).toContain('the only control node');
  });
});

describe('cost', () => {
  test('changes both ends of a link whose dialler is alone', () => {
    const { text } = run(FILES, 'changeCost', 'hop2.conf', 'ctl → hop2', '5');
    expect(text('ctl.conf')).toContain('cost: 5}');
    expect(text('hop2.conf')).toContain('    cost: 5\n');
  });

  test('uses nodecost where the listener has other diallers, and keeps its other keys', () => {
    const first = run(FILES, 'changeCost', 'exec1.conf', 'exec1 → hop1', '2');
    expect(first.text('hop1.conf')).toContain('    nodecost: { exec1: 2 }');
    const second = run(first.files, 'changeCost', 'hop1.conf', 'ctl → hop1', '1.5');
    const third = run(second.files, 'changeCost', 'hop1.conf', 'exec1 → hop1', '4');
    expect(third.text('hop1.conf')).toContain('    nodecost: { exec1: 4, ctl: 1.5 }');
  });

  test('refuses where a source has no cost', () => {
    expect(refusalOf(COLLECTION, 'changeCost', 'hosts.yml', 'exec1', 'exec1 → hop1')).toContain(
      'no setting for a cost',
    );
  });
});

describe('port', () => {
  test('changes the listener, its peers and its instance', () => {
    const fixture = `${FILES}#- awx.yml\ncontroller_instances:\n  - {hostname: hop1, node_type: hop, listener_port: 27199}\n`;
    const { files, notes } = run(fixture, 'changePort', 'hop1.conf', '27200');
    for (const [path, text] of filesOf(fixture)) expect(files.get(path)).toBe(text.replaceAll('27199', '27200'));
    expect(notes).toContain('Open port 27200 of "hop1" to "ctl" and "exec1".');
  });

  test('writes a port that was the default', () => {
    expect(run(RPM, 'changePort', 'inventory', 'hop2.example.com', '1234').text('inventory')).toContain(
      'hop2.example.com receptor_listener_port=1234',
    );
    const text = run(COLLECTION, 'changePort', 'hosts.yml', 'hop1', '1234').text('hosts.yml');
    expect(text).toContain('    hop1: # Berlin\n      receptor_port: 1234\n');
    expect(text).not.toContain('27199');
  });

  test('refuses for a variable that other hosts share', () => {
    const fixture = COLLECTION.replace('receptor_verify: false', 'receptor_port: 27199').replace(
      '      receptor_port: 27300\n',
      '',
    );
    expect(refusalOf(fixture, 'changePort', 'hosts.yml', 'hop1', '1234')).toContain('also sets the port of "hop2"');
  });

  test('refuses a port that the node uses already', () => {
    const fixture = FILES.replace('#- hop2.conf', '- tcp-listener: {port: 9, tls: s}\n#- hop2.conf');
    expect(refusalOf(fixture, 'changePort', 'hop1.conf', 'tcp 27199', '9')).toContain('would cause a new error');
  });
});

const commentsIn = (files) => [...files.values()].flatMap((text) => text.match(/#[^\r\n]*/g) ?? []).sort();

test('any refactorings leave a sound mesh sound and reachable, and keep its comments and line breaks', () => {
  const done = new Set<string>();
  const starts = fc.constantFrom(...Object.keys(SOURCES));
  fc.assert(
    fc.property(starts, fc.boolean(), fc.infiniteStream(fc.noBias(fc.nat())), (name, isCrlf, dice) => {
      const pick = (items) => items[dice.next().value % items.length];
      const lineBreak = isCrlf ? '\r\n' : '\n';
      let files = new Map([...filesOf(SOURCES[name])].map(([path, text]) => [path, text.replaceAll('\n', lineBreak)]));
      for (let round = 0; round < 3; round++) {
        const kind = pick(['renameNode', 'retireNode', 'changeCost', 'changePort']);
        const path = pick([...files.keys()]);
        const answers = [];
        let turn = turnOf(files, kind, path, answers);
        while (turn.question) {
          const labels = turn.question.choices?.map(({ label }) => label).filter((label) => label !== 'Add no link');
          if (labels?.length === 0) return;
          answers.push(pick(labels ?? [`n${round}`, `N${round}.example.com`, '2', '27300', '4000']));
          turn = turnOf(files, kind, path, answers);
        }
        if (turn.refusal) continue;
        done.add(`${name} ${kind}`);
        const after = applied(files, turn.result);
        expect(commentsIn(after)).toEqual(commentsIn(files));
        for (const text of after.values()) expect(text.replaceAll(lineBreak, '')).not.toMatch(/[\r\n]/);
        // The user deletes a retired node's own file, as the notes say. Its host in an inventory stays.
        const retired = /^Retire "(.*)"$/.exec(turn.result.title)?.[1];
        after.delete(/Delete its own file, (.*)\./.exec(turn.result.notes.join('\n'))?.[1]);
        expect(problemsIn(after)).toEqual([]);
        for (const mesh of workspaceOf(after).ask(meshesOf)) {
          const reachable = reachabilityOf(networkOf(mesh));
          expect(mesh.nodes.filter((node) => node.name !== retired && reachable.get(node) === false)).toEqual([]);
          expect(mesh.links.filter(({ state }) => state !== 'working')).toEqual([]);
        }
        files = after;
      }
    }),
    options(150),
  );
  // Only receptor files have costs.
  expect(done.size).toBe(Object.keys(SOURCES).length * 3 + 1);
});
