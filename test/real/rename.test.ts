import { join } from 'node:path';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import { condaTool } from '../../scripts/lib/tools';
import { folderWith, readFiles, run } from '../support/folders';
import { playbookProjects } from '../support/playbooks';
import { options } from '../support/properties';
import { applyRename, planRename } from '../support/rename';

/** Each task's result on each host. The lines of a task are sorted, since their order varies from run to run. */
async function runPlaybook(folder: string) {
  const program = join(condaTool('ansible'), 'bin/ansible-playbook');
  const env = { HOME: folderWith(), LC_ALL: 'C.UTF-8', ANSIBLE_HOST_PATTERN_MISMATCH: 'error' };
  const { code, out, err } = await run(program, ['-i', 'inventory', '--forks', '1', 'site.yml'], { cwd: folder, env });
  expect(code, out + err).toBe(0);
  return out.split(/^(?=TASK )/m).map((task) => task.split('\n').sort());
}

test('after a rename, ansible-playbook runs the same tasks on the same hosts, with the same results', async () => {
  await pLimit(2).map(fc.sample(playbookProjects, options(20)), async (files) => {
    const folder = folderWith(files);
    const before = await runPlaybook(folder);
    const plan = planRename(folder, 'web', 'frontend');
    expect(plan, files['site.yml']).not.toHaveProperty('refusal');
    applyRename(plan as Exclude<typeof plan, { refusal: string }>);
    expect([...readFiles(folder).keys()]).toContain('inventory/group_vars/frontend.yml');
    expect(await runPlaybook(folder), files['site.yml']).toEqual(before);
  });
});
