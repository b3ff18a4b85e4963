// Applies each refactoring to working meshes. The result must check with no error, and run jobs on a real receptor.
import { join, relative } from 'node:path';
import pLimit from 'p-limit';
import { applyEdits } from '../../../server/src/core';
import { refactor, scaffold } from '../../../server/src/features';
import { writeFiles } from '../../support/files';
import { jobTargets } from './awx';
import { findingsIn, hasError, hasErrorOrWarning, inProject, printCase } from './check';
import { seededMesh } from './edits';
import { installNode, NEW_NAME, reissueCertificate, removeNode } from './follow-up';
import { INSTANCES_FILE, type Deployment } from './model';
import { asBytes } from './network';
import { randomFrom, type Random } from './random';
import { MESHES_AT_ONCE, verdictOn } from './run';

const NEW_PORT = '29199';
const ANSWERS_AT_MOST = 20;

/** Each gives the turns of a dialogue, the texts to type, and what the operator does once the edits are made. */
const REFACTORINGS = {
  'rename a node': { turn: turnOf('renameNode'), texts: [NEW_NAME], followUp: reissueCertificate },
  'retire a node': { turn: turnOf('retireNode'), texts: [], followUp: removeNode },
  'change a cost': { turn: turnOf('changeCost'), texts: ['7'] },
  'change a port': { turn: turnOf('changePort'), texts: [NEW_PORT] },
  'new execution node': { turn: turnOfNew('Execution node'), texts: [NEW_NAME, NEW_PORT], followUp: installNode },
  'new hop node': { turn: turnOfNew('Hop node'), texts: [NEW_NAME, NEW_PORT], followUp: installNode },
};

function turnOf(kind) {
  return (workspace, path: string, answers) => refactor(workspace, kind, { path, offset: 0 }, answers);
}

function turnOfNew(label: string) {
  return (workspace, path: string, answers) => scaffold(workspace, path, [label, ...answers]);
}

export async function compareRefactorings(receptor, { amount = 90, seed, keep }) {
  const names = Object.keys(REFACTORINGS);
  const meshes = await soundMeshes(receptor, amount, seed);
  const attempts = meshes.map((mesh, index) => {
    const name = names[index % names.length];
    return { name, mesh, ...attempt(name, mesh.deployment, randomFrom(`${seed} refactoring ${index}`)) };
  });
  const applied = attempts.filter(({ refusal }) => !refusal);
  const verdicts = await pLimit(MESHES_AT_ONCE).map(applied, ({ deployment }) => verdictOn(deployment, receptor));
  const results = applied.map((each, index) => ({
    ...each,
    verdict: verdicts[index],
    findings: findingsIn(each.deployment),
  }));

  for (const each of attempts.filter(({ refusal }) => refusal)) {
    console.log(`--- refused: ${headingOf(each)}\n  we: ${each.refusal}`);
  }
  const broken = results.filter((result) => !isSound(result) || lacksNewInstance(result));
  for (const result of broken) {
    printCase(`broken: ${headingOf(result)}`, result);
    if (keep) writeFiles(join(keep, `refactored-${result.mesh.index}`), asBytes(result.deployment.files));
  }
  const countIn = (list, name: string) => list.filter((each) => each.name === name).length;
  for (const name of names) {
    const made = countIn(applied, name);
    const sound = made - countIn(broken, name);
    const refused = countIn(attempts, name) - made;
    console.log(`${name}: ${made} applied, of which ${sound} have no error and run jobs; ${refused} refused`);
  }
  return broken.length === 0 && names.every((name) => countIn(applied, name) > 0);
}

const isSound = ({ verdict, findings }) => !verdict.failure && !verdict.isPartlyDown && !hasError({ findings });

const lacksNewInstance = ({ name, deployment }) =>
  name === 'new execution node' && !jobTargets(deployment).includes(NEW_NAME);

function headingOf({ name, mesh, node, answers }) {
  const edits = mesh.edits.map(({ text }) => `; ${text}`).join('');
  return `${name}, from ${node}, answering ${JSON.stringify(answers)} (mesh ${mesh.index}${edits})`;
}

/** The first of the seeded meshes that work, have every link up, and check clean. */
async function soundMeshes(receptor, amount: number, seed: string) {
  const sound = [];
  for (let first = 0; sound.length < amount; first += MESHES_AT_ONCE) {
    const batch = Array.from({ length: MESHES_AT_ONCE }, (_, index) => seededMesh(seed, first + index));
    const clean = batch.filter(({ deployment }) => !hasErrorOrWarning({ findings: findingsIn(deployment) }));
    const verdicts = await Promise.all(clean.map(({ deployment }) => verdictOn(deployment, receptor)));
    const found = clean.filter((_, index) => isSound({ verdict: verdicts[index], findings: [] }));
    if (found.length === 0 && sound.length === 0) throw new Error('None of the first meshes works.');
    sound.push(...found);
  }
  return sound.slice(0, amount);
}

function attempt(name: string, before: Deployment, random: Random) {
  const { turn, texts, followUp } = REFACTORINGS[name];
  const node = random.pick(candidatesFor(name, before));
  return inProject(before, (workspace) => {
    const path = join(workspace.root, node, 'receptor.conf');
    const unused = [...texts];
    const answers = [];
    while (answers.length < ANSWERS_AT_MOST) {
      const { question, refusal, result } = turn(workspace, path, answers);
      if (refusal) return { node, answers, refusal };
      if (result) {
        const edited = withEdits(before, workspace.root, result);
        const created = result.create && relative(workspace.root, result.create.path);
        const deployment = followUp?.(edited, { node, created, notes: result.notes }) ?? edited;
        return { node, answers, deployment };
      }
      answers.push(question.choices ? choose(question, before, random) : unused.shift());
    }
    throw new Error(`The dialogue to ${name} does not end: ${JSON.stringify(answers)}`);
  });
}

function candidatesFor(name: string, { machines, files }: Deployment) {
  const nodes = Object.keys(machines);
  if (name === 'change a port') return nodes.filter((node) => files[`${node}/receptor.conf`].includes('-listener:'));
  if (name !== 'retire a node') return nodes;
  const ofType = (type: string) => nodes.filter((node) => machines[node].type === type);
  // One execution node must be left to send a job to.
  return [...ofType('hop'), ...ofType('execution').slice(1)];
}

/** Any choice, but for those that leave a link to a node that is not there. */
function choose({ choices, many }, { files }: Deployment, random: Random) {
  const untrue = ['Add no link'];
  if (!(INSTANCES_FILE in files)) untrue.push('AWX, or a node that is not in these files');
  const labels = choices.map(({ label }) => label);
  const label = random.pick(labels.filter((each) => !untrue.includes(each))) ?? labels[0];
  return many ? [label] : label;
}

function withEdits(deployment: Deployment, root: string, { edits, create, moves = [] }): Deployment {
  if (moves.length > 0) throw new Error('These meshes have no file that a refactoring should move.');
  const files = { ...deployment.files };
  for (const source of new Set(edits.map((edit) => edit.source))) {
    const own = edits.filter((edit) => edit.source === source);
    files[relative(root, source.path)] = applyEdits(source.text, own);
  }
  if (create) files[relative(root, create.path)] = create.text;
  return { ...deployment, files };
}
