import { basename } from 'pathe';
import {
  defineFormat,
  describedSchema,
  encodingRule,
  yamlRules,
  type Format,
  type Project,
  type Rule,
} from '../../core';
import { text } from './entry';
import { factsOf } from './facts';
import { entriesNamed, readConfig, type ReceptorConfig } from './model';
import { mentionsIn, offersIn, outlineOf, planRename } from './names';
import { hasReceptorName, isReceptorConfig } from './recognise';
import { addressRules } from './rules/addresses';
import { awxRules } from './rules/awx';
import { fieldRules } from './rules/fields';
import { firewallRules } from './rules/firewall';
import { layoutRules } from './rules/layout';
import { hasBackend, noBackend } from './rules/no-backend';
import { nodeRules } from './rules/node';
import { serviceRules } from './rules/services';
import { tlsRules } from './rules/tls';
import { unsupportedInVersion } from './rules/unsupported-in-version';
import { workRules } from './rules/work';

export { configMapFormat } from './configmap';
export { newNode } from './scaffold';

const RULES: readonly Rule<ReceptorConfig>[] = [
  encodingRule,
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

/** Errors with which receptor starts all the same. */
const SURVIVED =
  /\/(?:no-control-service|broken-firewall-pattern|bad-command|bad-allowed-peers|bad-address|bad-websocket-path)$/;

function starts(config: ReceptorConfig, project: Project): boolean {
  const isFatal = (rule: Rule<ReceptorConfig>): boolean =>
    !SURVIVED.test(rule.id) &&
    [...rule.check(config, project)].some(({ severity }) => (severity ?? rule.severity) === 'error');
  return config.complete && !RULES.filter((rule) => rule !== noBackend).some(isFatal) && hasBackend(config);
}

export const receptorFormat: Format = defineFormat({
  kind: 'receptor',
  role: 'owner',
  exampleFile: 'receptor.conf',
  recognise: (file) => isReceptorConfig(file),
  likelyName: (path) => hasReceptorName(path) && /\.(?:conf|ya?ml)(?:\.\w+)?$/.test(path) && !/\.d\/[^/]*$/.test(path),
  read: readConfig,
  rules: RULES,
  feedsMesh: true,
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
    nodes: (config, project) =>
      config.entries.length > 0 ? [factsOf(config, project.root, starts(config, project))] : [],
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
