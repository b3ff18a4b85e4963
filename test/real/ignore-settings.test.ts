import { join } from 'node:path';
import { expect, test } from 'vitest';
import { condaTool } from '../../scripts/lib/tools';
import { folderWith, run } from '../support/folders';
import { hostsIn, IGNORE_SETTINGS, INVENTORY_FOLDER } from '../support/ignore-settings';

test.each(IGNORE_SETTINGS)(
  'ansible-inventory finds the hosts that we expect: $config $env',
  async ({ config, env, path = 'ansible.cfg', hosts }) => {
    const program = join(condaTool('ansible'), 'bin/ansible-inventory');
    const cwd = folderWith({ ...INVENTORY_FOLDER, [path]: config });
    const { out } = await run(program, ['-i', 'inventory', '--list'], {
      cwd,
      env: { HOME: cwd, LC_ALL: 'C.UTF-8', ...env },
    });
    expect(hostsIn(out)).toBe(hosts);
  },
);
