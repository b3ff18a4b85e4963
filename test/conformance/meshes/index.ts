// Gives seeded whole meshes to Meshwright and to a real receptor. See docs/testing.md.
import { join } from 'node:path';
import pLimit from 'p-limit';
import { writeFiles } from '../../support/files';
import { findingsIn, hasError, hasErrorOrWarning, printCase } from './check';
import { seededMesh } from './edits';
import { INSTANCES_FILE } from './model';
import { asBytes } from './network';
import { MESHES_AT_ONCE, verdictOn } from './run';

const LEAST_SHARE_FOUND = 0.97;

export async function compareMeshes(receptor, { amount = 240, seed, keep }) {
  const meshes = Array.from({ length: amount }, (_, index) => seededMesh(seed, index));
  const verdicts = await pLimit(MESHES_AT_ONCE).map(meshes, ({ deployment }) => verdictOn(deployment, receptor));
  const results = meshes.map((mesh) => ({
    ...mesh,
    verdict: verdicts[mesh.index],
    findings: findingsIn(mesh.deployment),
  }));

  const failed = results.filter(({ verdict }) => verdict.failure);
  const ranJobs = results.filter(({ verdict }) => !verdict.failure);
  // An error on a node or link that is really down is true, even where jobs find another route.
  const degraded = ranJobs.filter(({ verdict }) => verdict.isPartlyDown);
  const worked = ranJobs.filter(({ verdict }) => !verdict.isPartlyDown);
  const missed = failed.filter((result) => !hasErrorOrWarning(result));
  const alarms = worked.filter(hasError);
  printCases('missed', missed);
  printCases('false alarm', alarms);
  printCases(
    'a node or link is down, jobs run, and we have no error',
    degraded.filter((result) => !hasError(result)),
  );
  if (keep) {
    for (const { index, deployment } of [...missed, ...alarms]) {
      writeFiles(join(keep, String(index)), asBytes(deployment.files));
    }
  }

  const found = failed.length - missed.length;
  const warned = worked.filter((result) => hasErrorOrWarning(result) && !hasError(result));
  const unedited = results.filter(({ edits }) => edits.length === 0);
  const unsound = unedited.filter((result) => result.verdict.failure || hasErrorOrWarning(result));
  printCases('unedited, yet not both clean and working', unsound);
  console.log(`${results.length} meshes, ${results.filter(isUnderAwx).length} of them under AWX`);
  console.log(`failed: ${failed.length}, of which we have an error or a warning on ${found}`);
  console.log(
    `ran jobs with a node or link down: ${degraded.length}, with an error on ${degraded.filter(hasError).length}`,
  );
  console.log(
    `worked: ${worked.length}, of which we have an error on ${alarms.length}, and a warning on ${warned.length}`,
  );

  const isSpread = Math.min(failed.length, worked.length) >= results.length / 4;
  return isSpread && unsound.length === 0 && alarms.length === 0 && found >= LEAST_SHARE_FOUND * failed.length;
}

const isUnderAwx = ({ deployment }) => INSTANCES_FILE in deployment.files;
const editsOf = ({ edits }) => edits.map(({ text }) => text).join('; ');

/** Prints the cases in the order of their edits, so that those of one field stand together. */
function printCases(kind: string, results) {
  for (const result of results.toSorted((a, b) => editsOf(a).localeCompare(editsOf(b)))) {
    const control = isUnderAwx(result) ? 'under AWX' : 'with a control file';
    printCase(`${kind}: ${editsOf(result)} (mesh ${result.index}, ${control})`, result);
  }
}
