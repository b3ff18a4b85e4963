import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hostListing } from '../../server/src/formats/inventory';
import { inventoryOf } from '../../server/src/formats/inventory/inventories';
import { cli, folderWith } from '../support/folders';
import { planRename } from '../support/rename';
import { check, checkFix, diagnosticsOf, parseFixture, ROOT, workspaceOf } from '../support/workspace';

const config = (...lines: string[]) => `#- ansible.cfg\n[defaults]\n${lines.join('\n')}\n`;
const HOSTS = '#- hosts.ini\n[hops]\nhop1\n';

/** The variables that `check` and the hovers give hop1. */
function variablesIn(fixture: string, inventory = 'hosts.ini') {
  const loaded = inventoryOf(parseFixture(fixture).workspace, `${ROOT}/${inventory}`);
  return JSON.parse(hostListing(loaded, loaded.inventory.hosts.get('hop1')));
}

function inventoryCommand(fixture: string, args: string[], env = {}) {
  const cwd = folderWith(Object.fromEntries(parseFixture(fixture).files));
  return cli(['inventory', ...args], { cwd, env: { HOME: cwd, USERPROFILE: cwd, ...env } });
}

describe('ansible.cfg itself', () => {
  test.each([
    ['forks = 5\nForks = 6', 'set twice'],
    ['forks = 5\n[defaults]', 'here twice'],
    ['forks', 'neither a header nor a setting'],
    ['force_valid_group_names = true', 'must be "always"'],
    ['hash_behaviour = merge # on purpose', 'Only ";" starts a comment'],
  ])('%j stops Ansible', (lines, words) => {
    const found = diagnosticsOf(parseFixture(config(lines)).workspace);
    expect(found).toMatchObject([{ severity: 'error', message: expect.stringContaining(words) }]);
  });

  test('a setting above the first header stops Ansible', () =>
    check('#- ansible.cfg\nforks = 5\n#< error: no section\n'));

  test('quotes, continued values and a second [DEFAULT] are sound', () =>
    check(
      config('hash_behaviour = "merge" ; on purpose', 'callbacks =', '  timer', '  [x]', '[DEFAULT]', '[DEFAULT]'),
    ));

  test('a template of one is a gap, and no fault', () => {
    const { workspace } = parseFixture(config('{% if many %}', 'forks = 50', '{% else %}', 'forks = 5', '{% endif %}'));
    expect(diagnosticsOf(workspace)).toEqual([]);
    expect(workspace.coverage(`${ROOT}/ansible.cfg`).gaps).toMatchObject([{ cause: 'template' }]);
  });

  test('UTF-16 stops Ansible', () => {
    const workspace = workspaceOf({ 'ansible.cfg': Buffer.from('\ufeff[defaults]\n', 'utf16le') });
    expect(diagnosticsOf(workspace)).toMatchObject([{ rule: 'syntax/encoding' }]);
  });

  test('the nearest one applies', () => {
    const inner = '#- a/ansible.cfg\n[defaults]\nforce_valid_group_names = always\n';
    check(`${config()}${inner}#- a/hosts.ini\n[edge-hops]\nhop1\n#- a/group_vars/edge_hops.yml\nsite: dmz\n`);
  });

  test.each([
    'run_vars_plugins = start',
    'playbook_vars_root = all',
    'vars_plugins = plugins/vars',
    'vars_plugins_enabled = host_group_vars, acme.tools.cmdb',
    '[inventory]\nenable_plugins = ini, sheet',
  ])('%j is a gap', (line) => {
    expect(parseFixture(config(line)).workspace.coverage(`${ROOT}/ansible.cfg`).gaps).toHaveLength(1);
  });
});

describe('force_valid_group_names', () => {
  const VALID = config('force_valid_group_names = always');

  test('the vars file with the written name is not read, and the fix keeps its variables', () =>
    checkFix(
      `${VALID}#- hosts.ini\n[1st-eu-hops.dmz]\nhop1\n#- group_vars/1st-eu-hops.dmz.yml\nsite: dmz\n`,
      'Rename',
      '#- group_vars/_st_eu_hops_dmz.yml\nsite: dmz\n',
    ));

  test('an INI child is not changed, so it is undefined', () =>
    check(`${VALID}#- hosts.ini\n[eu-hops]\nhop1\n[mesh:children]\neu-hops\n#< error: Write eu_hops\n`));

  test('a YAML child is changed', () => {
    const hosts = '#- hosts.yml\nmesh:\n  children:\n    eu-hops:\n      hosts:\n        hop1:\n';
    const vars = '#- group_vars/mesh.yml\na: 1\n#- group_vars/eu_hops.yml\nb: 2\n';
    expect(variablesIn(VALID + hosts + vars, 'hosts.yml')).toEqual({ a: 1, b: 2 });
  });

  test('a group that is written in another way is not renamed', () => {
    const { files } = parseFixture(`${VALID}#- hosts.ini\n[eu-hops]\nhop1\n#- site.yml\n- hosts: eu_hops\n`);
    expect(planRename(folderWith(Object.fromEntries(files)), 'eu_hops', 'hops')).toMatchObject({
      refusal: expect.stringContaining('force_valid_group_names'),
    });
  });
});

describe('yaml_valid_extensions', () => {
  const OWN = config('inventory = hosts.inv', 'yaml_valid_extensions = .inv, .vars');
  const INVENTORY = '#- hosts.inv\nhops:\n  hosts:\n    hop1:\n';

  test('decides which inventories are YAML, and which vars files are read', () => {
    const fixture = `${OWN}${INVENTORY}#- group_vars/hops.vars\na: 1\n#- group_vars/all/b.vars\nb: 2\n`;
    check(fixture);
    expect(variablesIn(fixture, 'hosts.inv')).toEqual({ a: 1, b: 2 });
  });

  test.each(['hops.yml', 'hops/main.yml'])('%s is not read', (name) =>
    check(`${OWN}${INVENTORY}#- group_vars/${name}\na: 1\n#< warning: yaml_valid_extensions\n`),
  );

  test('a file with such an extension is checked', () =>
    check(`${OWN}${INVENTORY}#- group_vars/hops.vars\na=1\n#< error: INI lines\n`));
});

describe('other settings', () => {
  test('precedence decides which value wins, and no hint says otherwise', () => {
    const order = config('precedence = all_plugins_inventory, groups_inventory');
    const fixture = `${order}${HOSTS}[hops:vars]\nsite=dmz\n#- group_vars/all.yml\nsite: office\n`;
    expect(variablesIn(fixture)).toEqual({ site: 'dmz' });
    expect(diagnosticsOf(parseFixture(fixture).workspace)).toEqual([]);
  });

  test('a misspelt step loads nothing', () =>
    check(config('precedence = all_inventory, group_inventory', '#< warning: Did you mean "groups_inventory"?')));

  test('duplicate_dict_key makes a repeated key an error', () =>
    check(`${config('duplicate_dict_key = error')}${HOSTS}#- group_vars/all.yml\na: 1\na: 2\n#< error: stops\n`));

  test('a file for a plugin of the user is not read as INI', () => {
    const own = config('inventory = hosts.csv', '[inventory]', 'enable_plugins = sheet, ini');
    check(`${own}#- hosts.csv\nname, site\nhop1, dmz\n`);
  });

  test('a Jinja extension may bring statements', () => {
    const vars = '#- group_vars/all.yml\na: "{% trans %}b{% endtrans %}"\n';
    check(config('jinja2_extensions = jinja2.ext.i18n') + HOSTS + vars);
  });
});

describe('vars files beside a playbook', () => {
  const INVENTORY = '#- inventory/hosts.ini\n[hops]\nhop1\n';
  const playbook = (folder: string) => `#- ${folder}site.yml\n- hosts: hops\n`;
  const vars = (folder: string, text = 'site: dmz') => `#- ${folder}group_vars/hops.yml\n${text}\n`;
  const variables = (fixture: string) => variablesIn(INVENTORY + fixture, 'inventory/hosts.ini');

  test("those of the playbook's own folder apply, and no others", () => {
    expect(variables(playbook('') + vars(''))).toEqual({ site: 'dmz' });
    expect(variables(playbook('plays/') + vars('plays/') + vars('', 'rack: 1'))).toEqual({ site: 'dmz' });
  });

  test('those of one playbook among several do not', () =>
    expect(variables(playbook('a/') + vars('a/') + playbook('b/'))).toEqual({}));

  test('but a misspelt name among them is found', () =>
    check(
      `${INVENTORY}[workers]\nw1\n${playbook('a/')}${playbook('b/')}#- a/group_vars/worker.yml\na: 1\n#< warning: "workers"\n`,
    ));

  test("with no playbook but a role's test, the nearest above apply", () => {
    const role = `#- roles/mesh/tasks/main.yml\n- ping:\n${playbook('roles/mesh/tests/')}`;
    expect(variables(role + vars(''))).toEqual({ site: 'dmz' });
  });

  test('a folder that nothing loads gets one warning', () =>
    check(`${INVENTORY}${playbook('plays/')}#- group_vars/all.yml\na: 1\n#< warning: "plays"\n${vars('')}`));

  test.each([
    `#- plays/site.yml\n- hosts: hops\n  vars_files: [../group_vars/hops.yml]\n`,
    `${playbook('plays/')}${config('inventory = production')}`,
    `${playbook('plays/')}${config('playbook_vars_root = all')}`,
  ])('but not with %j', (rest) => check(INVENTORY + vars('') + rest));

  test.skipIf(process.platform === 'win32')('nor where a link leads to it', async () => {
    const cwd = folderWith(Object.fromEntries(parseFixture(INVENTORY + playbook('plays/') + vars('')).files));
    symlinkSync('../group_vars', join(cwd, 'plays/group_vars'));
    expect((await cli(['check'], { cwd })).out).toContain('0 warnings');
  });
});

describe('the inventory command', () => {
  test('the environment beats the file', async () => {
    const fixture = `${config('force_valid_group_names = never')}#- hosts.ini\n[eu-hops]\nhop1\n`;
    const env = { ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS: 'silently' };
    expect((await inventoryCommand(fixture, ['hosts.ini', '--graph'], env)).out).toContain('@eu_hops');
  });

  test('playbook_dir stands in for the working directory', async () => {
    const vars = '#- group_vars/all.yml\na: 1\n#- plays/group_vars/all.yml\nb: 2\n';
    const fixture = `${config('playbook_dir = plays')}#- lab/hosts\nhop1\n${vars}`;
    expect(JSON.parse((await inventoryCommand(fixture, ['lab/hosts', '--host', 'hop1'])).out)).toEqual({ b: 2 });
  });

  test.each([
    [config('forks'), {}, 2, 'ansible.cfg:2'],
    [config(), { ANSIBLE_HASH_BEHAVIOUR: 'deep' }, 2, 'ANSIBLE_HASH_BEHAVIOUR'],
    [config('[inventory]', 'enable_plugins = yaml'), {}, 1, 'enable_plugins'],
    [config('[inventory]', 'enable_plugins = yaml', 'unparsed_is_failed = yes'), {}, 2, 'enable_plugins'],
    [config('[inventory]', 'export = true'), {}, 1, 'does not follow "export"'],
  ])('%j with %j exits %i', async (settings, env, code, words) => {
    const result = await inventoryCommand(settings + HOSTS, ['hosts.ini', '--list'], env);
    expect(result).toMatchObject({ code, err: expect.stringContaining(words) });
  });

  test('it says that older versions skip an .ini file in a folder', async () => {
    const result = await inventoryCommand('#- lab/mesh.ini\nhop1\n', ['lab', '--graph']);
    expect(result).toMatchObject({ code: 0, err: expect.stringContaining('2.19') });
  });

  describe.skipIf(process.platform === 'win32')('links', () => {
    const FILES = {
      'other/group_vars/all/a.yml': 'token: theirs\n',
      'other/hosts': 'hop1\n',
      'mine/shared/a.yml': 'site: dmz\n',
      'mine/lab/hosts': 'hop1\n',
      'mine/lab/host_vars/hop1/keep.yml': '',
      'mine/host_vars/keep.yml': '',
    };
    function withLink(link: string, target: string, source = 'lab') {
      const root = folderWith(FILES);
      symlinkSync(join(root, target), join(root, 'mine', link));
      return cli(['inventory', source, '--host', 'hop1'], { cwd: join(root, 'mine') });
    }

    test.each([
      ['lab/host_vars/hop1/a.yml', 'other/group_vars/all/a.yml'],
      ['host_vars/hop1', 'other/group_vars/all'],
      ['lab/group_vars', 'other/group_vars'],
      ['lab/more', 'other/hosts'],
      ['ansible.cfg', 'other/hosts'],
    ])('%s may not lead out of the project', async (link, target) => {
      expect(await withLink(link, target)).toEqual({ code: 2, out: '', err: expect.stringContaining('leads out') });
    });

    test('one inside the project is followed', async () =>
      expect((await withLink('host_vars/hop1', 'mine/shared')).out).toContain('dmz'));

    test('so is one that the user names', async () =>
      expect((await withLink('theirs', 'other', 'theirs')).out).toContain('theirs'));

    test('the ansible.cfg of a folder that anyone can write to is passed over', async () => {
      const cwd = folderWith({ 'ansible.cfg': 'broken\n', hosts: 'hop1\n' });
      chmodSync(cwd, 0o777);
      expect((await cli(['inventory', 'hosts', '--graph'], { cwd })).code).toBe(0);
    });
  });
});
