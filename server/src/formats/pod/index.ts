import { defineFormat, describedSchema, yamlRules, type Format } from '../../core';
import { forEachPod, readPodFile } from './model';
import { mentionsIn, offersIn, outlineOf, planRename } from './names';
import { hasPodSpecPath, podDocuments } from './recognise';
import { conflictingFields } from './rules/conflicts';
import { embeddingRules } from './rules/embedding';
import { notAMapping, strayDash, unknownKey } from './rules/layout';
import { nameRules } from './rules/names';
import { overwritten } from './rules/overwritten';
import { podSecurity } from './rules/pod-security';
import { resourceRules } from './rules/resources';
import { schemaRules } from './rules/schema';
import { volumeRules } from './rules/volumes';
import { workerRules } from './rules/worker';

export { namespaceFormat } from './namespace';
export { launchedPod, launchedPodText } from './print';
export { newPodSpec } from './scaffold';

const POD_RULES = [...schemaRules, ...nameRules, conflictingFields, ...resourceRules, ...volumeRules, ...workerRules];

export const podFormat: Format = defineFormat({
  kind: 'pod',
  title: 'container-group pod spec',
  role: 'owner',
  exampleFile: 'container-group.yml',
  recognise: (file, project) => podDocuments(file, file.path.slice(project.root.length)).length > 0,
  likelyName: (path) => hasPodSpecPath(path.split('/').slice(-2).join('/')) || /pod[-_]?spec[^/]*\.ya?ml$/i.test(path),
  read: readPodFile,
  rules: [
    ...yamlRules,
    notAMapping,
    strayDash,
    unknownKey([...POD_RULES, podSecurity]),
    ...embeddingRules,
    ...[...POD_RULES, podSecurity, overwritten].map(forEachPod),
  ],
  outline: outlineOf,
  planRename,
  exports: {
    mentions: mentionsIn,
    podSpecs: ({ source, overrides }) => overrides.map(({ actual }) => ({ source, value: actual.override })),
  },
  guide: ({ embedding }) => ({
    schema: describedSchema('pod'),
    templates: true,
    offers: offersIn,
    rootStart: embedding?.node.kind === 'mapping' ? embedding.node.start : undefined,
  }),
});
