import { rmSync } from 'node:fs';
import { relative } from 'node:path';
import { filesBelow, nodeDisk, Workspace } from '../../../server/src/workspace';
import { newFolder, writeFiles } from '../../support/files';
import type { Deployment } from './model';
import { asBytes } from './network';

/** Opens the files as a project, for as long as `use` takes. */
export function inProject<T>({ files }: Deployment, use: (workspace: Workspace) => T): T {
  const root = writeFiles(newFolder(), asBytes(files));
  try {
    return use(new Workspace(nodeDisk(root), root));
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** What `meshwright check` finds in the files. */
export function findingsIn(deployment: Deployment) {
  return inProject(deployment, (workspace) => {
    const findings = workspace.ask(filesBelow, workspace.root).flatMap((path) => workspace.diagnostics(path));
    // A crash is reported as a warning, which must not count as having found the fault.
    const crash = findings.find(({ stack }) => stack);
    if (crash) throw new Error([crash.message, ...crash.stack].join('\n'));
    return findings.map(({ severity, source, message }) => ({
      severity,
      text: `${severity} in ${relative(workspace.root, source.path)}: ${message}`,
    }));
  });
}

export const hasError = ({ findings }) => findings.some(({ severity }) => severity === 'error');
export const hasErrorOrWarning = ({ findings }) =>
  findings.some(({ severity }) => severity === 'error' || severity === 'warning');

export function printCase(heading: string, { findings, verdict }) {
  console.log(`--- ${heading}`);
  for (const { text } of findings) console.log(`  we: ${text}`);
  console.log(`  receptor: ${verdict.failure ?? 'every job succeeded'}`);
  for (const line of verdict.log.slice(0, 4)) console.log(`    ${line}`);
}
