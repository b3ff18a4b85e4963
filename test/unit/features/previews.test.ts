import { describe, expect, test } from 'vitest';
import { podToTry } from '../../../server/src/features';
import { cli, folderWith } from '../../support/folders';
import { startServer } from '../../support/lsp';

const group = (name: string, zone = name) =>
  `  - name: ${name}\n    is_container_group: true\n    max_forks: 10\n    max_concurrent_jobs: 10\n    pod_spec_override: |\n      spec:\n        nodeSelector: {zone: ${zone}}\n`;
const groups = (...items: string[]) => `controller_instance_groups:\n${items.join('')}`;

/** Asks as the editor does: first at the cursor, and from then on with the last bookmark. */
async function preview(method: string, fixture: string, path: string) {
  const server = await startServer(fixture, path);
  const text = fixture.slice(0, fixture.indexOf('$0')).replace(/^#- .*\n/, '');
  const position = { line: text.split('\n').length - 1, character: text.split('\n').at(-1).length };
  const params = { textDocument: { uri: server.uri(path) }, position };
  let last = await server.request(`meshwright/${method}`, params);
  return {
    text: last.text,
    async after(edited: string) {
      await server.edit(path, edited);
      last = await server.request(`meshwright/${method}`, { ...params, bookmark: last.bookmark });
      return last.text;
    },
  };
}

describe('the effective pod', () => {
  const podIn = (fixture: string, path = 'groups.yml') => preview('effectivePod', fixture, path);

  test.each([
    ['in column 1 of its first line', `$0${group('b')}`],
    ['on its name', group('b').replace('name', 'na$0me')],
    ['at the end of its pod spec', group('b').replace('}', '}$0')],
  ])("is that of the cursor's group, and names it, with the cursor %s", async (_, middle) => {
    const { text } = await podIn(groups(group('a'), middle, group('c')));
    expect(text).toMatch(/^# The pod of the container group "b"\n.*zone: b/s);
  });

  test('stays with its group through added lines, added groups, a rename, and a deletion that is undone', async () => {
    const { after } = await podIn(groups(group('a'), `$0${group('ab', 'mine')}`));
    expect(await after('# note\n'.repeat(30) + groups(group('a'), group('ab', 'mine')))).toContain('zone: mine');
    const others = [group('new'), group('a')];
    expect(await after(groups(...others, group('ab', 'mine')))).toContain('zone: mine');
    expect(await after(groups(...others, group('a', 'mine')))).toContain('zone: mine');
    expect(await after(groups(...others, group('ax', 'mine')))).toMatch(/"ax".*zone: mine/s);
    expect(await after(groups(...others))).toMatch(/^# "ax" is no longer in the file[^\n]*\n$/);
    expect(await after(groups(group('ax', 'mine'), ...others))).toContain('zone: mine');
  });

  test('follows a lookup, in both directions', async () => {
    const looksUp = `  - name: b\n    is_container_group: true\n    pod_spec_override: "{{ lookup('file', 'b.yml') }}"\n`;
    const spec = '#- b.yml\nspec:\n  nodeSelector: {zone: b}\n';
    const fromGroup = await podIn(`#- groups.yml\n${groups(group('a'), `$0${looksUp}`)}${spec}`);
    const fromSpec = await podIn(`${spec}$0\n#- groups.yml\n${groups(group('a'), looksUp)}`, 'b.yml');
    expect(fromGroup.text).toMatch(/group "b".*zone: b/s);
    expect(fromSpec.text).toBe(fromGroup.text);
  });
});

describe('the generated receptor.conf', () => {
  const INI = '[hops]\nhop1 receptor_port=1\n\n[workers]\nexec1\nexec2\n\n[hops:vars]\nreceptor_tls=False\n';
  const YAML =
    'hops:\n  hosts:\n    hop1:\n      receptor_port: 1\nworkers:\n  vars:\n    receptor_tls: false\n  hosts:\n    exec1:\n      receptor_port: 2\n    exec2:\n';
  const hostOf = (text: string) => /writes for "(.*)"/.exec(text)?.[1];

  test.each([
    [
      'hosts.yml',
      YAML,
      ['hop1', 'hop1', 'hop1', 'hop1', 'exec1', 'exec1', 'exec1', 'exec1', 'exec1', 'exec1', 'exec2'],
    ],
    ['hosts.ini', INI, ['hop1', 'hop1', 'hop1', 'exec1', 'exec1', 'exec2', 'exec2', 'hop1', 'hop1']],
  ])("is that of the line's host or group, from column 1 of %s", async (path, text, expected) => {
    const server = await startServer(text, path);
    const textDocument = { uri: server.uri(path) };
    const hosts = [];
    for (const line of expected.keys()) {
      const shown = await server.request('meshwright/generatedConfig', {
        textDocument,
        position: { line, character: 0 },
      });
      hosts.push(hostOf(shown.text));
    }
    expect(hosts).toEqual(expected);
  });

  test('stays with its host', async () => {
    const { after } = await preview('generatedConfig', INI.replace('exec1', 'exec1$0'), 'hosts.ini');
    const longer = INI.replace('\n\n', '\nhop2\nhop3\nhop4\n\n');
    expect(hostOf(await after(longer))).toBe('exec1');
    expect(hostOf(await after(longer.replace('exec1', 'exec10')))).toBe('exec10');
  });
});

describe('a pod spec that has no pod to show', () => {
  const POD = 'kind: Pod\nspec:\n  containers:\n    - name: worker\n';
  const PASTED = `${POD}\u00a0\u00a0hostPID: true\n`;
  const HELM = `${POD}  {{- include "extra" . | nindent 2 }}\n`;
  const tried = (text: string) => podToTry({ path: '/pod.yml', text, encoding: 'utf-8' }, '');
  const pod = (text: string, ...flags: string[]) =>
    cli(['pod', 'container-group.yml', ...flags], { cwd: folderWith({ 'container-group.yml': text }) });

  test.each([[[]], [['--format', 'json']]])('is refused by its pasted character, with %j', async (flags) => {
    expect(await pod(PASTED, ...flags)).toMatchObject({ code: 1, out: '', err: expect.stringMatching(/:5.*U\+00A0/) });
  });

  test('is not tried on a cluster if it is damaged', async () => {
    expect(tried(PASTED)).toMatchObject({ refusal: expect.stringMatching(/line 5.*U\+00A0/) });
    const cwd = folderWith({ 'container-group.yml': PASTED });
    const env = { HOME: cwd, KUBECONFIG: `${cwd}/none` };
    const result = await cli(['pod', 'container-group.yml', '--dry-run'], { cwd, env });
    expect(result).toMatchObject({ code: 1, out: expect.stringContaining('U+00A0') });
  });

  test("is called a template, since it may be Helm's", async () => {
    expect(tried(HELM)).toMatchObject({ refusal: expect.stringContaining('is a template') });
    expect((await pod(HELM)).err).toContain('is a template');
    expect((await preview('effectivePod', `$0${HELM}`, 'container-group.yml')).text).toContain('is a template');
  });
});
