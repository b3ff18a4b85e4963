import { dirname, join } from 'pathe';
import {
  askMany,
  askText,
  definitionsOf,
  judgeKubernetesName,
  sourcesOfKind,
  type Asking,
  type Judge,
  type Project,
  type Scaffold,
} from '../../core';
import { get, stringOf, toYaml, type Json } from '../../syntax';
import { WORKER } from './effective';
import { hasPodSpecPath } from './recognise';

const CA_FOLDER = '/etc/ssl/custom';
const LABEL =
  /^((?:[a-z\d][a-z\d.-]{0,251}[a-z\d]\/)?[a-z\d](?:[\w.-]{0,61}[a-z\d])?)=([a-z\d](?:[\w.-]{0,61}[a-z\d])?)$/i;

const RESTRICTED = {
  allowPrivilegeEscalation: false,
  runAsNonRoot: true,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};

const judgeMount: Judge<string> = (text) =>
  !(/^(?:\/[\w.-]+)+$/.test(text) && !/^\/runner(?:\/|$)|\/\.\.?(?:\/|$)/.test(text) && text !== CA_FOLDER) &&
  'Give an absolute path outside /runner, which the job itself uses.';

export function* newPodSpec(project: Project): Asking<Scaffold> {
  const model = sourcesOfKind(project, 'pod').find(
    ({ embedding, path }) => !embedding && hasPodSpecPath(dirname(path).slice(project.root.length)),
  );
  const pathOf = (name: string): string =>
    join(model ? dirname(model.path) : join(project.root, 'container-groups'), `${name}.yml`);
  const name = yield* askText("The container group's name", (text) =>
    project.file(pathOf(text))
      ? 'That file exists already.'
      : !/^\w[\w. -]*$/.test(text) && 'Use letters, digits, spaces, "_", "." and "-".',
  );
  const usual = project
    .all('podSpecs')
    .map(({ value }) => stringOf(get(value, 'metadata', 'namespace')))
    .find(Boolean);
  const namespace = yield* askText('The namespace that its jobs run in', judgeKubernetesName, usual ?? 'awx');
  const isEnforced = definitionsOf(project, 'namespaces', namespace).some(
    ({ value }) => stringOf(value) === 'restricted',
  );
  const needs = yield* askMany('What do its jobs need?', [
    { label: 'A volume', description: 'a PersistentVolumeClaim', value: 'volume' },
    { label: 'A CA', description: 'from a ConfigMap', value: 'ca' },
    { label: 'A node selector', value: 'selector' },
    ...(isEnforced ? [] : [{ label: 'The restricted level', description: 'of Pod Security', value: 'restricted' }]),
  ]);
  const [volumes, volumeMounts, env]: [Json[], Json[], Json[]] = [[], [], []];
  if (needs.includes('volume')) {
    volumes.push({
      name: 'data',
      persistentVolumeClaim: { claimName: yield* askText("The claim's name", judgeKubernetesName) },
    });
    volumeMounts.push({ name: 'data', mountPath: yield* askText('Where it is mounted', judgeMount, '/mnt/data') });
  }
  if (needs.includes('ca')) {
    const prompt = 'The ConfigMap whose key "ca.crt" holds every CA that jobs are to trust';
    volumes.push({ name: 'ca', configMap: { name: yield* askText(prompt, judgeKubernetesName, 'ca-bundle') } });
    volumeMounts.push({ name: 'ca', mountPath: CA_FOLDER, readOnly: true });
    env.push(
      ...['SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'GIT_SSL_CAINFO'].map((each) => ({
        name: each,
        value: `${CA_FOLDER}/ca.crt`,
      })),
    );
  }
  const label = needs.includes('selector')
    ? yield* askText(
        'The label of the nodes, as key=value',
        (text) => !LABEL.test(text) && 'Write one label, such as workload=automation.',
      )
    : '';
  const [, key, value = ''] = LABEL.exec(label) ?? [];
  const worker = {
    name: WORKER,
    resources: { requests: { cpu: '250m', memory: '100Mi' } },
    ...(env.length > 0 && { env }),
    ...(volumeMounts.length > 0 && { volumeMounts }),
    ...((isEnforced || needs.includes('restricted')) && { securityContext: RESTRICTED }),
  };
  const spec = {
    ...(key !== undefined && { nodeSelector: { [key]: value } }),
    containers: [worker],
    ...(volumes.length > 0 && { volumes }),
  };
  const text = toYaml({ apiVersion: 'v1', kind: 'Pod', metadata: { namespace }, spec });
  return {
    edits: [],
    create: {
      path: pathOf(name),
      text: `# The pod spec of the container group "${name}". AWX supplies the image and the arguments.\n${text}`,
    },
  };
}
