import { join } from 'node:path';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { beforeAll, expect, test } from 'vitest';
import { condaTool } from '../../scripts/lib/tools';
import { listing, loadAsAnsible } from '../../server/src/formats/inventory';
import { cli, folderWith, run } from '../support/folders';
import { inventories } from '../support/inventories';
import { diagnosticsOf, ROOT, workspaceOf } from '../support/workspace';

const AMOUNT = Number(process.env.INVENTORIES ?? 300);
const SEED = Number(process.env.PROPERTY_SEED ?? 27199);

let program: string;
beforeAll(() => {
  program = join(condaTool('ansible'), 'bin/ansible-inventory');
});

function ansible(files, args: string[]) {
  const cwd = folderWith(files);
  return run(program, args, { cwd, env: { HOME: cwd, LC_ALL: 'C.UTF-8' } });
}

test(`${AMOUNT} generated inventories read as ansible-inventory reads them`, async () => {
  const samples = fc.sample(inventories, { seed: SEED, numRuns: AMOUNT });
  const results = await pLimit(2).map(samples, async ({ files, source }) => {
    const { code, out, err } = await ansible(files, ['-i', source, '--list']);
    const workspace = workspaceOf(files);
    const errors = diagnosticsOf(workspace).filter(({ severity }) => severity === 'error');
    const isRead = code === 0 && !/Unable to parse|Failed to parse/.test(err);
    if (!isRead) {
      expect.soft(errors.length, `${err}\n${JSON.stringify(files, null, 1)}`).toBeGreaterThan(0);
      return 'refused';
    }
    const theirs = JSON.parse(out);
    delete theirs._meta.profile;
    expect
      .soft(JSON.parse(listing(loadAsAnsible(workspace, `${ROOT}/${source}`, ROOT))), JSON.stringify(files, null, 1))
      .toEqual(theirs);
    // With no host, Ansible opens no vars file.
    const hasHosts = out.includes('"hosts"');
    const claims = errors
      .map(({ message }) => message)
      .filter(
        (message) =>
          message.includes('cannot read this inventory') || (hasHosts && message.includes('stops with an error')),
      );
    expect.soft(claims, JSON.stringify(files, null, 1)).toEqual([]);
    return 'read';
  });
  const refused = results.filter((result) => result === 'refused').length;
  console.log(`ansible-inventory read ${AMOUNT - refused} and refused ${refused}`);
  expect(Math.min(refused, AMOUNT - refused)).toBeGreaterThan(AMOUNT / 5);
});

test('--graph and --host print what ansible-inventory prints', async () => {
  const samples = fc.sample(inventories, { seed: SEED + 1, numRuns: 40 });
  const compared = await pLimit(2).map(samples, async ({ files, source }) => {
    const { inventory } = loadAsAnsible(workspaceOf(files), `${ROOT}/${source}`, ROOT);
    // Ansible takes the argument for a pattern.
    const host = [...inventory.hosts.keys()].find((name) => /^[\w.-]+$/.test(name) && !inventory.groups.has(name));
    for (const args of host ? [['--host', host], ['--graph']] : []) {
      const theirs = await ansible(files, ['-i', source, ...args]);
      if (theirs.code !== 0 || /Unable to parse|Failed to parse/.test(theirs.err)) return false;
      const ours = await cli(['inventory', source, ...args], { cwd: folderWith(files) });
      expect.soft(ours.out.trimEnd(), JSON.stringify(files, null, 1)).toBe(theirs.out.trimEnd());
    }
    return host !== undefined;
  });
  expect(compared.filter(Boolean).length).toBeGreaterThan(15);
});
