// What an operator may do to a working mesh, by mistake or on purpose. No edit says whether it does harm: receptor does.
import { fileEdits } from './file-edits';
import { linkEdits } from './link-edits';
import { deploymentOf, workingMesh, type Mesh } from './model';
import { nodeEdits } from './node-edits';
import { randomFrom, type Random } from './random';

const EDITS = [...linkEdits, ...nodeEdits, ...fileEdits];

export function seededMesh(seed: string, index: number) {
  const random = randomFrom(`${seed} ${index}`);
  const mesh = workingMesh(random);
  const amount = random.pick([0, 1, 1, 1, 1, 1, 1, 2, 2, 2]);
  const edits = Array.from({ length: amount }, () => applyAnEdit(mesh, random));
  return { index, edits, deployment: deploymentOf(mesh) };
}

function applyAnEdit(mesh: Mesh, random: Random) {
  for (;;) {
    const { field, places, changes } = random.pick(EDITS);
    const place = random.pick(places(mesh));
    if (!place) continue;
    const [change, apply] = random.pick(Object.entries(changes));
    const before = JSON.stringify(deploymentOf(mesh));
    apply({ ...place, mesh, random });
    const hasChanged = JSON.stringify(deploymentOf(mesh)) !== before;
    if (hasChanged) return { field, text: `${field} of ${place.label}: ${change}` };
  }
}
