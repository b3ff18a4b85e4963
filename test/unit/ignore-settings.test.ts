import { expect, test } from 'vitest';
import { cli, folderWith } from '../support/folders';
import { hostsIn, IGNORE_SETTINGS, INVENTORY_FOLDER } from '../support/ignore-settings';

test.each(IGNORE_SETTINGS)(
  'inventory skips what Ansible skips: $config $env',
  async ({ config, env, path = 'ansible.cfg', hosts }) => {
    const cwd = folderWith({ ...INVENTORY_FOLDER, [path]: config });
    const { out } = await cli(['inventory', 'inventory', '--list'], {
      cwd,
      env: { HOME: cwd, USERPROFILE: cwd, ...env },
    });
    expect(hostsIn(out)).toBe(hosts);
  },
);

test('check does not take an ignored file for an inventory', async () => {
  const config = '[defaults]\ninventory = inventory\n[inventory]\nignore_patterns = credentials\n';
  const files = { 'ansible.cfg': config, 'inventory/hosts': '[a]\nh1\n', 'inventory/credentials/a.creds': 'a b\n' };
  const { code, out } = await cli(['check'], { cwd: folderWith(files) });
  expect([code, out]).toEqual([0, 'Checked 2 files: 0 errors, 0 warnings.\n']);
});

test('a file that is named is read, whatever its ending', async () => {
  const cwd = folderWith({ ...INVENTORY_FOLDER, 'ansible.cfg': '[defaults]\ninventory_ignore_extensions = .ini\n' });
  expect(hostsIn((await cli(['inventory', 'inventory/hosts.ini', '--list'], { cwd })).out)).toBe('ini');
});

test.each(['cred(', '(.*)*(.*)*x!'])('the pattern %s cannot be applied, so no file is printed', async (pattern) => {
  const files = {
    [`inventory/${'a'.repeat(100)}`]: 'long\n',
    'ansible.cfg': `[inventory]\nignore_patterns = ${pattern}\n`,
  };
  const result = await cli(['inventory', 'inventory', '--graph'], {
    cwd: folderWith({ ...INVENTORY_FOLDER, ...files }),
  });
  expect(result).toEqual({ code: 2, out: '', err: expect.stringContaining('ignore_patterns') });
});
