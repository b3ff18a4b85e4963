import { join } from 'node:path';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { beforeAll, expect, test } from 'vitest';
import { condaTool } from '../../scripts/lib/tools';
import { listing } from '../../server/src/formats/inventory';
import { cli, folderWith, run } from '../support/folders';
import { inventories } from '../support/inventories';
import { loadedFrom } from '../support/loading';
import { diagnosticsOf, workspaceOf } from '../support/workspace';

const AMOUNT = Number(process.env.INVENTORIES ?? 300);
const SEED = Number(process.env.PROPERTY_SEED ?? 27199);

let program: string;
beforeAll(() => {
  program = join(condaTool('ansible'), 'bin/ansible-inventory');
});

function ansible(files, args: string[], env = {}) {
  const cwd = folderWith(files);
  return run(program, args, { cwd, env: { HOME: cwd, LC_ALL: 'C.UTF-8', ...env } });
}

test(`${AMOUNT} generated inventories read as ansible-inventory reads them`, async () => {
  const samples = fc.sample(inventories, { seed: SEED, numRuns: AMOUNT });
  const results = await pLimit(2).map(samples, async ({ files, source, env }) => {
    const { code, out, err } = await ansible(files, ['-i', source, '--list'], env);
    const sample = JSON.stringify({ files, env }, null, 1);
    // `check` follows ansible.cfg alone.
    const isCheckable = Object.keys(env).length === 0;
    const workspace = workspaceOf(files);
    const errors = diagnosticsOf(workspace).filter(({ severity }) => severity === 'error');
    const isRead = code === 0 && !/Unable to parse|Failed to parse/.test(err);
    if (!isRead) {
      const ours = await cli(['inventory', source, '--list'], { cwd: folderWith(files), env });
      expect.soft(ours.code, `${err}\n${sample}`).not.toBe(0);
      if (isCheckable) expect.soft(errors.length, `${err}\n${sample}`).toBeGreaterThan(0);
      return 'refused';
    }
    const theirs = JSON.parse(out);
    delete theirs._meta.profile;
    expect.soft(JSON.parse(listing(loadedFrom(files, source, env))), sample).toEqual(theirs);
    if (!isCheckable) return 'read';
    // With no host, Ansible opens no vars file.
    const hasHosts = out.includes('"hosts"');
    const claims = errors
      .map(({ message }) => message)
      .filter(
        (message) =>
          message.includes('cannot read this inventory') || (hasHosts && message.includes('stops with an error')),
      );
    expect.soft(claims, sample).toEqual([]);
    return 'read';
  });
  const refused = results.filter((result) => result === 'refused').length;
  console.log(`ansible-inventory read ${AMOUNT - refused} and refused ${refused}`);
  expect(Math.min(refused, AMOUNT - refused)).toBeGreaterThan(AMOUNT / 5);
});

test('--graph and --host print what ansible-inventory prints', async () => {
  const samples = fc.sample(inventories, { seed: SEED + 1, numRuns: 40 });
  const compared = await pLimit(2).map(samples, async ({ files, source, env }) => {
    const { inventory } = loadedFrom(files, source, env);
    // Ansible takes the argument for a pattern.
    const host = [...inventory.hosts.keys()].find((name) => /^[\w.-]+$/.test(name) && !inventory.groups.has(name));
    for (const args of host ? [['--host', host], ['--graph']] : []) {
      const theirs = await ansible(files, ['-i', source, ...args], env);
      if (theirs.code !== 0 || /Unable to parse|Failed to parse/.test(theirs.err)) return false;
      const ours = await cli(['inventory', source, ...args], { cwd: folderWith(files), env });
      expect.soft(ours.out.trimEnd(), JSON.stringify(files, null, 1)).toBe(theirs.out.trimEnd());
    }
    return host !== undefined;
  });
  expect(compared.filter(Boolean).length).toBeGreaterThan(15);
});
