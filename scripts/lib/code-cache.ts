import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { codeCacheOf } from '../../server/src/core/late';
import { PLAIN_ENVIRONMENT, startServer } from './lsp-client';

const CACHED = ['server-main.js', 'cli-main.js', 'validators/pod.js', 'validators/receptor.js'];
const COMMANDS = ['graph examples', 'inventory examples/inventory/hosts.ini --list', 'check examples/ansible.cfg'];

/**
 * This script is loaded ahead of a program. When the program ends, it saves the code that V8 has compiled.
 * A cache holds V8's settings too, so those are put off until the caches of what was loaded before them are saved.
 */
const RECORDER = `
const vm = require('node:vm');
const v8 = require('node:v8');
const { setFlagsFromString } = v8;
v8.setFlagsFromString = (flags) => process.on('exit', () => setFlagsFromString(flags));
vm.Script = class extends vm.Script {
  constructor(source, { filename, cachedData }) {
    super(source, { filename, cachedData: cachedData.length > 0 ? cachedData : undefined });
    process.on('exit', () => require('node:fs').writeFileSync(filename + ${JSON.stringify(codeCacheOf(''))}, this.createCachedData()));
  }
};
`;

/** Runs the built programs on the examples once, so that later starts need not compile what every start runs. */
export async function recordCodeCaches(): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'meshwright-build-'));
  const recorder = join(scratch, 'recorder.cjs');
  try {
    writeFileSync(recorder, RECORDER);
    for (const name of CACHED) writeFileSync(codeCacheOf(join('dist', name)), '');
    for (const command of COMMANDS) {
      const args = ['--require', recorder, 'dist/cli.js', ...command.split(' ')];
      execFileSync(process.execPath, args, { env: PLAIN_ENVIRONMENT });
    }

    const text = readFileSync('examples/container-groups/reports.yml', 'utf8');
    const uri = pathToFileURL(join(scratch, 'pod-spec.yml')).href;
    const server = await startServer('dist/server.js', scratch, ['--require', recorder]);
    await Promise.all([server.published(uri), server.open(uri, text)]);
    await server.stop();
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
