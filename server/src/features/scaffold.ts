import { askOne, converse, type Asking, type Project, type Scaffold } from '../core';
import { newMeshIngress } from '../formats/operator';
import { newPodSpec } from '../formats/pod';
import { newNode } from '../formats/receptor';
import type { Answer, Turn } from '../protocol';
import { toFileEdit, type FileEdit } from '../workspace';

export interface NewFile extends Scaffold {
  readonly edits: readonly FileEdit[];
}

function* dialogue(project: Project, near: string): Asking<NewFile> {
  const start = yield* askOne('What is to be written?', [
    {
      label: 'Execution node',
      description: 'a receptor.conf that runs jobs',
      value: () => newNode('execution', project, near),
    },
    { label: 'Hop node', description: 'a receptor.conf that only relays', value: () => newNode('hop', project, near) },
    {
      label: 'Mesh ingress',
      description: 'a hop inside the cluster, for nodes that dial in',
      value: () => newMeshIngress(project),
    },
    { label: 'Container-group pod spec', value: () => newPodSpec(project) },
  ]);
  const { create, edits } = yield* start();
  const fileEdits = edits.map((edit) => edit.source && toFileEdit(edit, edit.source));
  return { create, edits: fileEdits.filter((edit) => edit !== undefined) };
}

/** The next question about a new file, or the file itself. `near` is a path in the mesh that the file is for. */
export const scaffold = (project: Project, near: string, answers: readonly Answer[]): Turn<NewFile> =>
  converse(dialogue(project, near), answers);
