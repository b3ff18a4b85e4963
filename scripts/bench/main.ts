// Prints each measure as a ratio to a peer of the same run. The method is in docs/speed.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { condaTool, npmTool } from '../lib/tools';
import {
  iniInventory,
  inventoryScenario,
  mesh,
  meshScenario,
  yamlInventory,
  type Files,
  type EditScenario,
} from './inputs';
import { folderWith, measureCommands, measureEdits, measureStart, OURS } from './measures';

const scratch = mkdtempSync(join(tmpdir(), 'meshwright-bench-'));
const yls = (): string => join(npmTool('yaml-language-server', '2.0.0'), 'bin/yaml-language-server');
const CLI = [process.execPath, 'dist/cli.js'] as const;

/** `bars` holds the ratio that must be reached and then, if it is another, the ratio that is the goal. */
function verdictOf(ratio: number, bars: readonly number[]): '' | 'goal' | 'must' | 'MISSED' {
  const [must, goal] = bars;
  if (must === undefined) return '';
  if (ratio <= (goal ?? must)) return 'goal';
  return ratio <= must ? 'must' : 'MISSED';
}

function row(name: string, measured: readonly (number | undefined)[], unit: string, bars: number[] = []): void {
  const [ours = NaN, peer = NaN] = measured;
  const ratio = ours / peer;
  const verdict = verdictOf(ratio, bars);
  if (verdict === 'MISSED') process.exitCode = 1;
  const amounts = [ours, peer].map((amount) => `${amount.toFixed(amount < 100 ? 1 : 0)} ${unit}`);
  console.log(`| ${[name, ...amounts, ratio.toPrecision(3), bars.join(' / '), verdict].join(' | ')} |`);
}

async function start(): Promise<void> {
  const floor = join(scratch, 'floor.cjs');
  await build({
    entryPoints: ['scripts/bench/floor.ts'],
    bundle: true,
    minify: true,
    platform: 'node',
    outfile: floor,
  });
  const [ours, empty, peer] = await measureStart(scratch, [OURS, floor, yls()]);
  row('CPU to first diagnostics, against the floor', [ours?.cpuMs, empty?.cpuMs], 'ms', [2, 1.5]);
  row('… yls, against the floor', [peer?.cpuMs, empty?.cpuMs], 'ms');
  row('Memory then, against the floor', [ours?.megabytes, empty?.megabytes], 'MB', [1.5, 1.25]);
  row('… yls, against the floor', [peer?.megabytes, empty?.megabytes], 'MB');
}

async function edits(name: string, scenario: EditScenario, bars: number[]): Promise<void> {
  const folder = folderWith(scratch, scenario.files);
  const ours = await measureEdits(folder, OURS, scenario);
  const peer = await measureEdits(folder, yls(), scenario);
  row(`${name}, against yls`, [ours.edit, peer.edit], 'ms', bars);
  row('… completion, against that edit', [ours.completion, ours.edit], 'ms', [1]);
  row('… hover, against that edit', [ours.hover, ours.edit], 'ms', [1]);
}

function list(): void {
  const file = join(folderWith(scratch, { hosts: iniInventory(10_000) }), 'hosts');
  const ansible = join(condaTool('ansible'), 'bin/ansible-inventory');
  const times = measureCommands([...CLI, 'inventory', file, '--list'], [ansible, '-i', file, '--list']);
  row('`inventory --list`, 10,000 INI hosts, against ansible-inventory', times, 'ms', [0.1, 0.05]);
}

function growth(what: string, size: number, make: (size: number) => Files): void {
  const check = (count: number): [string, ...string[]] => [...CLI, 'check', folderWith(scratch, make(count))];
  const name = `\`check\`, ${(size * 10).toLocaleString('en')} ${what}, against ${size.toLocaleString('en')}`;
  row(name, measureCommands(check(size * 10), check(size)), 'ms', [12, 10]);
}

const MEASURES: Readonly<Record<string, () => Promise<void> | void>> = {
  start,
  'one-group': () => edits('Edit, 10,000 hosts in one YAML group', inventoryScenario(10_000, 10_000), [0.05, 0.01]),
  groups: () => edits('Edit, 10,000 hosts in groups of 100', inventoryScenario(10_000, 100), [0.2, 0.04]),
  mesh: () => edits('Edit, one of 1,000 receptor.conf files', meshScenario(1000), [0.25, 0.1]),
  list,
  growth() {
    growth('INI hosts', 10_000, (size) => ({ hosts: iniInventory(size) }));
    growth('YAML hosts', 10_000, (size) => ({ 'inventory.yml': yamlInventory(size, size) }));
    growth('nodes', 500, mesh);
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES);
console.log(`${cpus().length} × ${cpus()[0]?.model ?? ''}, Node.js ${process.versions.node}\n`);
console.log('| Measure | Amount | Peer | Ratio | Must / goal | Reached |\n|---|---|---|---|---|---|');
try {
  for (const name of chosen) {
    const measure = MEASURES[name];
    if (!measure) throw new Error(`No measure "${name}". There are: ${Object.keys(MEASURES).join(', ')}.`);
    await measure();
  }
} finally {
  rmSync(scratch, { recursive: true });
}
