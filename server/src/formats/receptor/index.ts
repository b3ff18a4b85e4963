import { basename } from 'pathe';
import {
  defineFormat,
  describedSchema,
  encodingRule,
  hasJinjaLogic,
  hidingMesh,
  pastedText,
  yamlRules,
  type Claim,
  type Format,
  type Project,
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

export { certificateCommands } from './certificate-commands';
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

function isLikelyName(path: string): boolean {
  const hasConfigExtension = /\.(?:conf|ya?ml)(?:\.\w+)?$/.test(path);
  const isInDropInFolder = /\.d\/[^/]*$/.test(path);
  return hasReceptorName(path) && hasConfigExtension && !isInDropInFolder;
}

/** Receptor starts the `pod` of a `work-kubernetes` as it is written, so none of AWX's pod rules apply to that file. */
function podFileClaims(config: ReceptorConfig, project: Project): Claim[] {
  return entriesNamed(config, 'work-kubernetes').flatMap((entry) => {
    const pod = text(entry, 'pod').value;
    if (!pod) return [];
    const paths = project.paths().filter((path) => basename(path) === basename(pod));
    return paths.map((path) => ({ path, kind: 'pod', is: false }));
  });
}

/** UDP is left out, since its fields are a part of TCP's. */
const protocolsBefore = (restOfLine: string): string[] =>
  /^-(?:peer|listener)s?:/.test(restOfLine) ? ['tcp', 'ws'] : [];

export const receptorFormat: Format = defineFormat({
  kind: KIND,
  title: 'receptor configuration',
  role: 'owner',
  exampleFile: 'receptor.conf',
  asTemplate: { isEvident: hasJinjaLogic, guesses: protocolsBefore },
  recognise: (file) => isReceptorConfig(file),
  likelyName: isLikelyName,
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
    claims: podFileClaims,
  },
});
