import { dirname, join } from 'pathe';
import {
  askMany,
  askText,
  definitionsOf,
  judgeKubernetesName,
  sourcesOfKind,
  type Asking,
  type Option,
  type Project,
  type Scaffold,
} from '../../core';
import { get, stringOf, toYaml, type Json } from '../../syntax';
import { WORKER } from './effective';
import { hasPodSpecPath } from './recognise';

const CA_FOLDER = '/etc/ssl/custom';
const CA_VARIABLES = ['SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'GIT_SSL_CAINFO'];
const LABEL =
  /^((?:[a-z\d][a-z\d.-]{0,251}[a-z\d]\/)?[a-z\d](?:[\w.-]{0,61}[a-z\d])?)=([a-z\d](?:[\w.-]{0,61}[a-z\d])?)$/i;

const RESTRICTED = {
  allowPrivilegeEscalation: false,
  runAsNonRoot: true,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};

type Need = 'volume' | 'ca' | 'selector' | 'restricted';

interface Mounts {
  readonly volumes: Json[];
  readonly volumeMounts: Json[];
  readonly env: Json[];
}

export function* newPodSpec(project: Project): Asking<Scaffold> {
  const folder = folderOfPodSpecs(project);
  const pathOf = (name: string): string => join(folder, `${name}.yml`);
  const name = yield* askText("The container group's name", (text) => {
    if (project.file(pathOf(text))) return 'That file exists already.';
    return /^\w[\w. -]*$/.test(text) ? undefined : 'Use letters, digits, spaces, "_", "." and "-".';
  });
  const namespace = yield* askText('The namespace that its jobs run in', judgeKubernetesName, usualNamespace(project));
  const needs = yield* askNeeds(project, namespace);
  const { volumes, volumeMounts, env } = yield* askMounts(needs);

  const worker: Record<string, Json> = { name: WORKER, resources: { requests: { cpu: '250m', memory: '100Mi' } } };
  if (env.length > 0) worker.env = env;
  if (volumeMounts.length > 0) worker.volumeMounts = volumeMounts;
  if (needs.includes('restricted')) worker.securityContext = RESTRICTED;

  const spec: Record<string, Json> = {};
  if (needs.includes('selector')) spec.nodeSelector = yield* askNodeSelector();
  spec.containers = [worker];
  if (volumes.length > 0) spec.volumes = volumes;

  const heading = `# The pod spec of the container group "${name}". AWX supplies the image and the arguments.\n`;
  const text = heading + toYaml({ apiVersion: 'v1', kind: 'Pod', metadata: { namespace }, spec });
  return { edits: [], create: { path: pathOf(name), text } };
}

function folderOfPodSpecs(project: Project): string {
  const existing = sourcesOfKind(project, 'pod').find(
    ({ embedding, path }) => !embedding && hasPodSpecPath(dirname(path).slice(project.root.length)),
  );
  return existing ? dirname(existing.path) : join(project.root, 'container-groups');
}

function usualNamespace(project: Project): string {
  const namespaces = project.all('podSpecs').map(({ value }) => stringOf(get(value, 'metadata', 'namespace')));
  return namespaces.find(Boolean) ?? 'awx';
}

/** Where the namespace enforces the restricted level, there is no choice about it. */
function* askNeeds(project: Project, namespace: string): Asking<Need[]> {
  const manifests = definitionsOf(project, 'namespaces', namespace);
  const isEnforced = manifests.some(({ value }) => stringOf(value) === 'restricted');
  const options: Option<Need>[] = [
    { label: 'A volume', description: 'a PersistentVolumeClaim', value: 'volume' },
    { label: 'A CA', description: 'from a ConfigMap', value: 'ca' },
    { label: 'A node selector', value: 'selector' },
  ];
  if (!isEnforced) options.push({ label: 'The restricted level', description: 'of Pod Security', value: 'restricted' });
  const needs = yield* askMany('What do its jobs need?', options);
  return isEnforced ? [...needs, 'restricted'] : needs;
}

function* askMounts(needs: readonly Need[]): Asking<Mounts> {
  const mounts: Mounts = { volumes: [], volumeMounts: [], env: [] };
  if (needs.includes('volume')) {
    const claimName = yield* askText("The claim's name", judgeKubernetesName);
    const mountPath = yield* askText('Where it is mounted', judgeMountPath, '/mnt/data');
    mounts.volumes.push({ name: 'data', persistentVolumeClaim: { claimName } });
    mounts.volumeMounts.push({ name: 'data', mountPath });
  }
  if (needs.includes('ca')) {
    const prompt = 'The ConfigMap whose key "ca.crt" holds every CA that jobs are to trust';
    const configMap = yield* askText(prompt, judgeKubernetesName, 'ca-bundle');
    mounts.volumes.push({ name: 'ca', configMap: { name: configMap } });
    mounts.volumeMounts.push({ name: 'ca', mountPath: CA_FOLDER, readOnly: true });
    for (const name of CA_VARIABLES) mounts.env.push({ name, value: `${CA_FOLDER}/ca.crt` });
  }
  return mounts;
}

function judgeMountPath(path: string): string | undefined {
  const isAbsolute = /^(?:\/[\w.-]+)+$/.test(path) && !/\/\.\.?(?:\/|$)/.test(path);
  const isTaken = /^\/runner(?:\/|$)/.test(path) || path === CA_FOLDER;
  return isAbsolute && !isTaken ? undefined : 'Give an absolute path outside /runner, which the job itself uses.';
}

function* askNodeSelector(): Asking<Json> {
  const label = yield* askText('The label of the nodes, as key=value', (text) =>
    LABEL.test(text) ? undefined : 'Write one label, such as workload=automation.',
  );
  const [, key = '', value = ''] = LABEL.exec(label) ?? [];
  return { [key]: value };
}
