import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: 'inherit' });

// For `npm install --global` from a git URL, as pre-commit runs it, npm leaves out the packages that the build needs.
if (!existsSync('node_modules/esbuild')) run('npm ci --global=false --include=dev --ignore-scripts');
run('npm run build');
