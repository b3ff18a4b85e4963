import { describe, expect, test } from 'vitest';
import { diagnosticsOf, parseFixture, ROOT, workspaceOf } from '../support/workspace';

const HOSTS = '#- hosts.ini\n[hops]\nhop1\n';
const INSTALLER = '#- inventory\n[automationcontroller]\nc1\n[all:vars]\npg_database=awx\n';

const foundIn = (fixture: string) => diagnosticsOf(parseFixture(fixture).workspace);
const rulesIn = (fixture: string) => foundIn(fixture).map(({ rule, severity }) => `${rule} ${severity}`);
const messagesIn = (fixture: string) => foundIn(fixture).map(({ message }) => message);

describe('vars files that are copied for each new group', () => {
  const FORM = '#- group_vars/template/main.yml\ndb_credentials:\n  user: "{{ name of the site }}-admin"\n';

  test('may ask for a value in braces, and need match no group', () => expect(rulesIn(HOSTS + FORM)).toEqual([]));

  test('keep their other faults', () =>
    expect(rulesIn(`${HOSTS}${FORM}site: "{{ name"\n`)).toEqual(['inventory/broken-template error']));

  test('are ordinary where a group has that name', () =>
    expect(rulesIn(`${HOSTS}[template]\nvm1\n${FORM}`)).toEqual(['inventory/broken-template error']));

  test('may be called an example, which a host below example.com is not', () => {
    const files = '#- host_vars/_example.yml\na: 1\n#- host_vars/old.example.com.yml\na: 1\n';
    expect(messagesIn(HOSTS + files)).toEqual([expect.stringContaining('a host "old.example.com"')]);
  });
});

describe('inventory/aap-nodes', () => {
  const WORKERS = '#- hosts.ini\n[execution_nodes]\nexec1 node_type=execution\n';

  test('a list of execution nodes alone is no error', () =>
    expect(rulesIn(WORKERS).filter((each) => /error|warning/.test(each))).toEqual([]));

  test.each(['[automationcontroller]\n', '[all:vars]\npg_database=awx\n'])('with %j it lacks a controller', (rest) =>
    expect(rulesIn(WORKERS + rest)).toContain('inventory/aap-nodes error'),
  );
});

test("inventory/group-advice leaves an installer's empty groups alone", () =>
  expect(rulesIn(`${INSTALLER}[database]\n[sso]\n`)).toEqual([]));

describe('inventory/false-is-text', () => {
  const SWITCH = `${HOSTS}[hops:vars]\nreboot=false\n`;
  const play = (condition: string) => `#- site.yml\n- hosts: hops\n  tasks:\n    - ping:\n      when: ${condition}\n`;

  test('is a hint where no use is in sight', () => expect(rulesIn(SWITCH)).toEqual(['inventory/false-is-text hint']));

  test('is silent where each use is sound', () => expect(rulesIn(SWITCH + play('reboot | bool'))).toEqual([]));

  test("is silent on an installer's variable, unless a play tests it bare", () => {
    expect(rulesIn(`${INSTALLER}reboot=false\n`)).toEqual([]);
    expect(rulesIn(`${INSTALLER}reboot=false\n${play('reboot')}`)).toContain('inventory/false-is-text warning');
  });
});

describe('inventory/clear-text-password', () => {
  const file = (site: string, password = 'tiger-7') => `#- ${site}/group_vars/all.yml\ndb_password: ${password}\n`;

  test('a password that files repeat gets one hint, and another its own', () =>
    expect(messagesIn(file('a') + file('b') + file('c', 'zebra-9'))).toEqual([
      expect.stringContaining('the same in 2 files'),
      expect.stringContaining('is in clear text. Consider'),
    ]));

  test('a sample gets none, and does not speak for its copy', () =>
    expect(foundIn(file('example') + file('live'))).toMatchObject([
      { source: { path: `${ROOT}/live/group_vars/all.yml` } },
    ]));

  test('"changeme" gives nothing away', () => expect(rulesIn(file('a', 'changeme'))).toEqual([]));

  test("at a level of the user's own, each place is reported", () => {
    const settings = '#- .meshwright.yml\nrules:\n  inventory/clear-text-password: error\n';
    expect(foundIn(file('a') + file('b') + file('example') + settings)).toHaveLength(3);
  });
});

describe('inventory/path-not-found', () => {
  test('does not deny the hosts of the other sources, and gives one hint', () =>
    expect(messagesIn(`${HOSTS}#- ansible.cfg\n[defaults]\ninventory = hosts.ini,cloud,lab\n`)).toEqual([
      expect.stringMatching(/"cloud".*only the hosts of the other sources.*1 more/),
    ]));

  test('leaves a template of a project alone', () =>
    expect(rulesIn('#- {{cookiecutter.site}}/ansible.cfg\n[defaults]\ninventory = ../common\n')).toEqual([]));
});

test.each([
  ['web/tests/inventory', 'localhost\n\n'],
  ['inventory/kustomization.yaml', 'resources:\n  - lab.yaml\n'],
])('%s is not listed as an inventory that was not read', (path, text) =>
  expect(workspaceOf({ [path]: text }).coverage(`${ROOT}/${path}`).gaps).toEqual([]),
);
