import { parse } from 'yaml';

/** One way in which a document is written inside a file. */
export interface Embedding {
  readonly path: string;
  wrap(document: string): string;
  /** The document's data, as a YAML library that is not our tree reads it. */
  read(file: string): unknown;
}

const data = (text: string) => parse(text, { merge: true, version: '1.1' });
const indented = (text: string, depth: number) => text.replace(/^(?=.)/gm, ' '.repeat(depth));

const TASK = '- awx.awx.instance_group:\n    name: pods\n    is_container_group: true\n    pod_spec_override:';
const overrideIn = (file: string) => data(file)[0]['awx.awx.instance_group'].pod_spec_override;

const AWX = 'apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata: { name: awx }\nspec:\n';
const SETTING = `${AWX}  extra_settings:\n    - setting: DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE\n      value:`;
const settingIn = (file: string) => data(file).spec.extra_settings[0].value;

export const ownFile = (path: string): Embedding => ({ path, wrap: (document) => document, read: data });

export const POD_EMBEDDINGS: Record<string, Embedding> = {
  'its own file': { ...ownFile('pod.yml'), wrap: (document) => `# meshwright: kind pod\n${document}` },
  'a block string in a task': {
    path: 'groups.yml',
    wrap: (document) => `${TASK} |\n${indented(document, 6)}`,
    read: (file) => data(overrideIn(file)),
  },
  'a quoted string in a task': {
    path: 'groups.yml',
    wrap: (document) => `${TASK} ${JSON.stringify(document)}\n`,
    read: (file) => data(overrideIn(file)),
  },
  'a mapping in a task': {
    path: 'groups.yml',
    wrap: (document) => `${TASK}\n${indented(document, 6)}`,
    read: overrideIn,
  },
  'an item of a loop': {
    path: 'groups.yml',
    wrap: (document) => `${TASK} "{{ item.pod }}"\n  loop:\n    - pod: |\n${indented(document, 8)}`,
    read: (file) => data(data(file)[0].loop[0].pod),
  },
  'a saved API object': {
    path: 'groups.json',
    wrap: (document) => JSON.stringify({ results: [{ is_container_group: true, pod_spec_override: document }] }),
    read: (file) => data(JSON.parse(file).results[0].pod_spec_override),
  },
  "the operator's setting, as a mapping": {
    path: 'awx.yml',
    wrap: (document) => `${SETTING}\n${indented(document, 8)}`,
    read: settingIn,
  },
  "the operator's setting, as a Python string": {
    path: 'awx.yml',
    wrap: (document) => `${SETTING} ${JSON.stringify(JSON.stringify(document))}\n`,
    read: (file) => data(JSON.parse(settingIn(file))),
  },
};

export const RECEPTOR_EMBEDDINGS: Record<string, Embedding> = {
  'its own file': ownFile('receptor.conf'),
  'a ConfigMap': {
    path: 'config.yml',
    wrap: (document) =>
      `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: mesh }\ndata:\n  receptor.conf: |\n${indented(document, 4)}`,
    read: (file) => data(data(file).data['receptor.conf']),
  },
};

export const OPERATOR_TOLERATIONS: Embedding = {
  path: 'awx.yml',
  wrap: (document) => `${AWX}  tolerations: |\n${indented(document, 4)}`,
  read: (file) => data(data(file).spec.tolerations),
};
