import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scaffold } from '../../../server/src/features';
import { meshesOf } from '../../../server/src/mesh';
import { startServer } from '../../support/lsp';
import { applyFix, diagnosticsOf, isLoud, parseFixture, ROOT, workspaceOf } from '../../support/workspace';

const SERVICE = '- control-service: {filename: /run/r.sock}';
const CONTROL = `#- nodes/control/receptor.conf\n- node: control\n${SERVICE}\n- tcp-listener: {port: 1}\n- work-command: {worktype: local, command: ansible-runner, params: worker, allowruntimeparams: true}\n`;
const AWX =
  '#- base/awx.yaml\napiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata: {name: awx}\n#- base/kustomization.yaml\nnamespace: a\nnamePrefix: prod-\nresources:\n  - awx.yaml\n';
const STARTS = [
  '#- README.txt\n',
  CONTROL,
  `${CONTROL}- work-signing: {privatekey: /k, tokenexpiration: 1m}\n- tls-client: {name: c, cert: /c.crt, key: /c.key, rootcas: /ca.crt}\n`,
  `#- hop.conf\n- node: hop\n${SERVICE}\n- ws-listener: {port: 80, path: /m, cost: 3, allowedpeers: [a]}\n- udp-listener: {port: 2}\n`,
  '#- instances.yml\ncontroller_instances:\n  - {hostname: hop, node_type: hop, listener_port: 27199, peers_from_control_nodes: true}\n',
  AWX,
  '#- ns.yml\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: awx\n  labels: {pod-security.kubernetes.io/enforce: restricted}\n',
];

test('whatever the answers, what it writes passes our checks, and every link that it makes forms', () => {
  fc.assert(
    fc.property(fc.constantFrom(...STARTS), fc.infiniteStream(fc.nat()), (start, dice) => {
      let { files } = parseFixture(start);
      const roll = (sides) => dice.next().value % sides;
      for (let round = 0; round < 4; round++) {
        const workspace = workspaceOf(files);
        for (const answers = []; answers.length < 60;) {
          const turn = scaffold(workspace, `${ROOT}/new`, answers);
          if ('result' in turn) {
            files = applyFix(files, turn.result);
            break;
          }
          const { choices, many, value, problem } = turn['question'];
          const labels = choices?.map(({ label }) => label);
          const texts = [
            ...(problem ? [] : [value ?? '', 'yes', '123', '10.0.0.1']),
            `n${round}`,
            `n${round}.example.com`,
            `a=${round}`,
            '/srv/a',
            '27200',
          ];
          answers.push(
            many ? labels.filter(() => roll(2)) : labels ? labels[roll(labels.length)] : texts[roll(texts.length)],
          );
        }
      }
      const workspace = workspaceOf(files);
      expect(
        diagnosticsOf(workspace)
          .filter(isLoud)
          .map(({ message }) => message),
      ).toEqual([]);
      expect(
        workspace
          .ask(meshesOf)
          .flatMap(({ links }) => links)
          .filter(({ state }) => state !== 'working'),
      ).toEqual([]);
      expect(workspace.recognised().length).toBeGreaterThanOrEqual(3);
    }),
    { seed: 8, numRuns: 150 },
  );
});

async function write(fixture, answers) {
  const server = await startServer(fixture);
  const turn = await server.request('meshwright/new', { near: server.uri('new'), answers });
  return turn.result ? server.applyAll(turn.result.edit) : turn.question;
}

test('a hop is wired into the file of the node that dials it', async () => {
  const files = await write(CONTROL, ['Hop node', 'hop1.example.com', 'It listens', '27199', 'control']);
  expect(files.get('nodes/control/receptor.conf')).toContain('- tcp-peer:\n    address: hop1.example.com:27199');
  expect(files.get('nodes/hop1/receptor.conf')).toContain('- tcp-listener:\n    port: 27199\n');
});

test('an empty folder is offered a control node first, with the commands for its certificate and keys', async () => {
  expect((await write('#- README.txt\n', [])).choices[0].label).toBe('Control node');
  const text = (await write('#- README.txt\n', ['Control node', '10.0.0.1', '27199'])).get(
    'nodes/10.0.0.1/receptor.conf',
  );
  expect(text).toContain('#   receptor --cert-init ');
  expect(text).toContain(' nodeid=10.0.0.1 ipaddress=10.0.0.1 ');
  expect(text).toContain('- work-signing:');
  expect(text).toContain('worktype: local');
});

const INSTANCES = `#- instances.yml
controller_instances:
  # Berlin
  - hostname: hop
    node_type: hop
    listener_port: 27199
    peers_from_control_nodes: true # from AWX
`;

test('a node is added to the instances as code, with its peers', async () => {
  const files = await write(INSTANCES, ['Execution node', 'exec1', 'It dials', ['hop:27199']]);
  expect(files.get('instances.yml')).toContain(
    '# from AWX\n  - hostname: exec1\n    node_type: execution\n    peers: [hop]\n',
  );
  expect(files.get('nodes/exec1/receptor.conf')).toContain(' nodeid=exec1 dnsname=exec1 ');
});

test('an instance is declared before the one that dials it', async () => {
  const text = (await write(INSTANCES, ['Execution node', 'exec1', 'It listens', '27199', 'hop'])).get('instances.yml');
  expect(text).toContain('listener_port: 27199\n  - hostname: hop\n');
  expect(text).toContain('# from AWX\n    peers: [exec1]\n');
});

const TASKS = `#- awx.yml
- hosts: localhost
  tasks:
    - awx.awx.instance:
        hostname: hop
        node_type: hop
        controller_host: awx.example.com
`;

test('a task that declares an instance is followed by one that reaches the same AWX', async () => {
  const text = (await write(TASKS, ['Hop node', 'hop2', '27199', 'AWX, or a node that is not in these files'])).get(
    'awx.yml',
  );
  expect(text).toContain('    - name: Register hop2\n      awx.awx.instance:\n        hostname: hop2\n');
  expect(text).toMatch(/peers_from_control_nodes: true\n {8}controller_host: awx.example.com\n$/);
});

test('instances that cannot be extended stay as they are, and the new file says so', async () => {
  const files = await write(`${TASKS}      when: register\n`, [
    'Hop node',
    'hop2',
    '27199',
    'AWX, or a node that is not in these files',
  ]);
  expect(files.get('awx.yml')).not.toContain('hop2');
  expect(files.get('nodes/hop2/receptor.conf')).toContain('# Add this node to your instances as code.');
});

test('a mesh ingress joins the AWX under its kustomized name, and the kustomization', async () => {
  const files = await write(AWX, ['Mesh ingress', 'hop', 'Route', 'mesh.example.com']);
  expect(files.get('base/hop.yaml')).toContain('deployment_name: prod-awx');
  expect(files.get('base/kustomization.yaml')).toContain('  - awx.yaml\n  - hop.yaml');
});

test("a platform's mesh ingress is of AAP's kind", async () => {
  const platform =
    '#- aap.yaml\napiVersion: aap.ansible.com/v1alpha1\nkind: AnsibleAutomationPlatform\nmetadata:\n  name: aap\n';
  const files = await write(platform, ['Mesh ingress', 'hop', 'mesh.example.com']);
  expect(files.get('hop.yaml')).toMatch(/kind: AutomationControllerMeshIngress[^]*deployment_name: aap-controller/);
});

test('an answer that cannot work is asked again, with why', async () => {
  expect(await write(CONTROL, ['Hop node', 'control'])).toMatchObject({
    value: 'control',
    problem: '"control" has a file already.',
  });
});
