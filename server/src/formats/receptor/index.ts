import { basename } from 'pathe';
import {
  defineFormat,
  describedSchema,
  encodingRule,
  hidingMesh,
  pastedText,
  yamlRules,
  type Format,
  type Rule,
} from '../../core';
import { text } from './entry';
import { nodesOf } from './facts';
import { entriesNamed, readConfig, type ReceptorConfig } from './model';
import { mentionsIn, offersIn, outlineOf, planRename } from './names';
import { hasReceptorName, isReceptorConfig } from './recognise';
import { addressRules } from './rules/addresses';
import { awxRules } from './rules/awx';
import { fieldRules } from './rules/fields';
import { firewallRules } from './rules/firewall';
import { layoutRules } from './rules/layout';
import { noBackend } from './rules/no-backend';
import { nodeRules } from './rules/node';
import { serviceRules } from './rules/services';
import { tlsRules } from './rules/tls';
import { unsupportedInVersion } from './rules/unsupported-in-version';
import { workRules } from './rules/work';

export { configMapFormat } from './configmap';
export { newNode } from './scaffold';

const KIND = 'receptor';

const RULES: readonly Rule<ReceptorConfig>[] = [
  encodingRule,
  pastedText,
  ...yamlRules,
  ...layoutRules,
  ...fieldRules,
  unsupportedInVersion,
  noBackend,
  ...tlsRules,
  ...nodeRules,
  ...addressRules,
  ...firewallRules,
  ...serviceRules,
  ...workRules,
  ...awxRules,
];

export const receptorFormat: Format = defineFormat({
  kind: KIND,
  title: 'receptor configuration',
  role: 'owner',
  exampleFile: 'receptor.conf',
  recognise: (file) => isReceptorConfig(file),
  likelyName: (path) => hasReceptorName(path) && /\.(?:conf|ya?ml)(?:\.\w+)?$/.test(path) && !/\.d\/[^/]*$/.test(path),
  read: readConfig,
  rules: RULES,
  feedsMesh: true,
  gaps: ({ gaps }) => gaps.map(hidingMesh),
  outline: outlineOf,
  planRename,
  guide(source, project) {
    const isList = readConfig(source).layout === 'list';
    return {
      schema: describedSchema(isList ? 'receptor' : 'receptor-v2'),
      foldsCase: true,
      templates: true,
      offers: (slot) => offersIn(slot, source, project),
    };
  },
  exports: {
    mentions: mentionsIn,
    nodes: (config, project) => nodesOf(config, project.findings(config.source, KIND), project),
    // Receptor starts such a pod as it is written, so none of AWX's rules apply to it.
    claims: (config, project) =>
      entriesNamed(config, 'work-kubernetes')
        .flatMap((entry) => text(entry, 'pod').value || [])
        .flatMap((pod) => {
          return project.paths().filter((path) => basename(path) === basename(pod));
        })
        .map((path) => ({ path, kind: 'pod', is: false })),
  },
});
