import { BREAKS_WORK, closest, firstLabel, groupBy, quote, type WorkTypeFacts } from '../../core';
import type { MeshFinding, MeshNode, MeshRule } from '../model';
import { workGroupsOf, type WorkNode } from '../work';
import { entry, nodeFile, tlsListener } from './examples';
import { changing, here, see } from './helpers';

const RUNNER = 'ansible-runner';

const instances = (hostname: string): string =>
  `#- instances.yml\ncontroller_instances:\n  - { hostname: ${hostname}, node_type: execution, listener_port: 27199, peers_from_control_nodes: true }\n`;

function workerFile(workType: string): string {
  const fields = `worktype: ${workType}\ncommand: ansible-runner\nparams: worker\nallowruntimeparams: true\nverifysignature: true`;
  return nodeFile('exec1', tlsListener(), '- work-verification: public.pem', entry('work-command', fields));
}

function wrongWorkType({ name }: WorkTypeFacts, isProven: boolean): MeshFinding {
  return {
    ...here(name),
    severity: isProven ? undefined : 'warning',
    message: `AWX sends its jobs as the work type "${RUNNER}", but this one is named ${quote(name.value ?? '')}, so this node gets none. Rename it.`,
    fixes: changing(name, RUNNER, `Change to "${RUNNER}"`),
  };
}

function missingRunner({ node, facts, work }: WorkNode): MeshFinding | undefined {
  const types = work.types?.complete ? work.types.items : undefined;
  const mayHaveRunner = !types || types.some(({ name }) => name.value === undefined || name.value === RUNNER);
  if (mayHaveRunner || node.type === 'control') return undefined;

  const declaration = node.sources.find(({ declared, type }) => declared && type === 'execution');
  const misspelt = types.find(({ name }) => closest(name.value ?? '', [RUNNER]));
  const meant = misspelt ?? types.find(({ command }) => command?.split('/').at(-1) === RUNNER);
  if (meant) return wrongWorkType(meant, declaration !== undefined);
  if (!declaration?.patches?.type) return undefined;
  return {
    ...here(facts.id),
    message: `AWX has ${quote(node.name)} as an execution node, but it has no work type "${RUNNER}", so each job fails. Add that work-command, or make the instance a hop.`,
    related: see(declaration.patches.type, 'Its type in AWX'),
  };
}

const noRunner: MeshRule = {
  id: 'mesh/no-runner',
  severity: 'error',
  effect: BREAKS_WORK,
  reason:
    'AWX sends each job as the work type `ansible-runner`, and a node without it answers "unknown work type". It is a warning where no instance says that the node is an execution node.',
  bad: instances('exec1') + workerFile('ansible_runner'),
  good: instances('exec1') + workerFile(RUNNER),
  check: (mesh) =>
    workGroupsOf(mesh)
      .filter((group) => group.some(({ node }) => node.type === 'control'))
      .flatMap((group) => group.map(missingRunner).filter((finding) => finding !== undefined)),
};

const isOnlyInstance = ({ sources }: MeshNode): boolean => sources.every(({ patches }) => patches);
const isOnlyConfigured = ({ sources }: MeshNode): boolean => sources.every(({ kind }) => kind.isNodeFile);
const shortName = (name: string): string => firstLabel(name).toLowerCase();

const idIsNotHostName: MeshRule = {
  id: 'mesh/id-differs-from-instance',
  severity: 'warning',
  effect: BREAKS_WORK,
  concern: 'node-id',
  reason:
    "AWX sends work to the node whose ID is exactly the instance's host name. Here a file is named after an instance that has no other file, and gives its node another ID.",
  bad: instances('exec1.example.com') + workerFile(RUNNER),
  good: instances('exec1') + workerFile(RUNNER),
  *check({ nodes }) {
    const withoutFile = groupBy(nodes.filter(isOnlyInstance), ({ name }) => shortName(name));
    if (withoutFile.size === 0) return;
    for (const { id, sources } of nodes.filter(isOnlyConfigured)) {
      const [facts] = sources;
      const [instance, another] =
        withoutFile.get(shortName(facts.placeName ?? '')) ?? withoutFile.get(shortName(id ?? '')) ?? [];
      if (id === undefined || instance?.id === undefined || another) continue;
      // Two files with one ID are not joined to its instance, and have a finding of their own.
      if (id === instance.id) continue;
      yield {
        ...here(facts.id),
        message: `AWX has the instance ${quote(instance.id)}, but this node's ID is ${quote(id)}, so AWX never finds it. The two must be equal.`,
        related: see(instance.sources[0].id, 'The instance'),
        fixes: changing(facts.id, instance.id, `Change to ${quote(instance.id)}`),
      };
    }
  },
};

export const jobRules: readonly MeshRule[] = [noRunner, idIsNotHostName];
