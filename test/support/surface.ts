import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './folders';
import { conf, CONTROL, dials, listens } from './graphs';

const COMMANDS = [
  'check',
  'explain',
  'inventory',
  'pod',
  'graph',
  'diff',
  'instances',
  'health',
  'why',
  'drift',
  'lsp',
];

const BASE = {
  'ctl.conf': conf('ctl', dials('hop1:1'), dials('hop2:1'), CONTROL),
  'hop1.conf': conf('hop1', listens()),
  'hop2.conf': conf('hop2', listens()),
  'a.conf': conf('a', dials('hop1:1'), dials('hop2:1')),
  'b.conf': conf('b', dials('hop2:2')),
  'c.conf': conf('c', dials('hop1:1')),
  'gone.conf': conf('gone', dials('hop1:1')),
  'groups.yml': 'controller_instance_groups:\n  - {name: g, instances: [elsewhere]}\n',
};

const HEAD = {
  ...BASE,
  'a.conf': conf('a', dials('hop1:1'), dials('hop2:3')),
  'b.conf': conf('b', dials('hop2:1')),
  'c.conf': conf('c', dials('hop1:3')),
  'gone.conf': '',
  'new.conf': conf('new', dials('hop1:1'), dials('far:1'), '- tcp-peer: {address: "hop2:1", cost: "{{ cost }}"}'),
};

/** Two versions of a project, which fill every list of each JSON result. */
export const SURFACE_FILES = Object.fromEntries([
  ...Object.entries(BASE).map(([path, text]) => [`base/${path}`, text]),
  ...Object.entries(HEAD).map(([path, text]) => [`head/${path}`, text]),
]);

/** Each field of some data with its type, such as `nodes[].id: string`. */
function fieldsOf(data, path = '') {
  if (Array.isArray(data)) return data.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (typeof data !== 'object' || data === null) return [`${path}: ${typeof data}`];
  return Object.entries(data).flatMap(([key, value]) => fieldsOf(value, path ? `${path}.${key}` : key));
}

const sorted = (names) => [...new Set(names)].sort();

/** The names that other programs can rely on in the build at `root`. `cwd` holds the files above. */
export async function surfaceOf(root: string, cwd: string) {
  const output = async (...args) => (await run(process.execPath, [join(root, 'dist/cli.js'), ...args], { cwd })).out;
  const fields = async (...args) => sorted(fieldsOf(JSON.parse(await output(...args, '--format', 'json'))));
  const flags = [];
  for (const command of COMMANDS) {
    const help = (await output(command, '--help')).replace(/\s+/g, ' ');
    const formats = /choices: ([^)]*)/.exec(help)?.[1].match(/(?<=")\w+(?=")/g) ?? [];
    const own = [...help.match(/--[a-z-]+/g), ...formats.map((format) => `--format ${format}`)];
    flags.push(...own.map((flag) => `${command} ${flag}`));
  }
  const { contributes } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return {
    rules: sorted((await output('explain')).match(/^[a-z]+\/[a-z\d-]+/gm)),
    flags: sorted(flags),
    commands: sorted(contributes.commands.map(({ command }) => command)),
    settings: sorted(Object.keys(contributes.configuration.properties)),
    check: await fields('check', 'head'),
    graph: await fields('graph', 'head'),
    graphWithout: await fields('graph', 'base', '--without', 'hop1'),
    diff: await fields('diff', 'base', 'head'),
  };
}
