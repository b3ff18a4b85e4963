// Checks the example mesh in the terminal, then opens it in VS Code with the extension that was just packaged.
import { spawnSync } from 'node:child_process';
import which from 'which';

const { status } = spawnSync(process.execPath, ['dist/cli.js', 'check', 'examples'], { stdio: 'inherit' });
if (status !== 0 && status !== 1) process.exit(2);
console.log('\nThe faults above are planted: examples/README.md lists them.');

const steps = [['--install-extension', 'meshwright.vsix', '--force'], ['examples']];
// On Windows `code` is a batch file, which only a shell can start.
const run = (args: string[]): boolean =>
  spawnSync('code', args, { stdio: 'inherit', shell: process.platform === 'win32' }).status === 0;

const isOpened = which.sync('code', { nothrow: true }) !== null && steps.every(run);
if (!isOpened) {
  console.log(
    '\nTo see them in VS Code, run "Extensions: Install from VSIX…" there, choose meshwright.vsix, and open the',
  );
  console.log('folder examples. Or, with "code" on the PATH:\n');
  for (const args of steps) console.log(`  code ${args.join(' ')}`);
}
