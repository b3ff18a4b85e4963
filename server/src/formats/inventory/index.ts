import { basename } from 'pathe';
import {
  defineFormat,
  encodingRule,
  encryptedGap,
  propertyOf,
  yamlRules,
  type Definition,
  type Exports,
  type Format,
  type Project,
  type Rule,
  type Source,
} from '../../core';
import { readAnsibleCfg } from './ansible-cfg';
import { mentionsInInventory, mentionsInVars } from './binder/mentions';
import { bareTestsIn, templatesOf } from './binder/values';
import { scriptsBeside } from './blind-spots';
import type { Assignment, HoldsVariables, InventoryFile } from './model';
import { offersInIni, offersInVars, offersInYaml } from './offers';
import { inventoryOutline, variableOutline } from './outline';
import { isOpaque, looksLikeYaml, readInventoryFile } from './read';
import { hasInventoryExtension, hasInventoryName, isInventory, isVarsPath, ownerOf } from './recognise';
import { memberNote, variableNote } from './explain';
import { meshIn, profileRules, profilesOfFile, schemaWith } from './installers';
import { mentionsBeyondIndex, planGroupRename } from './rename';
import { connectionRules } from './rules/connection';
import { groupRules } from './rules/groups';
import { hostRules } from './rules/hosts';
import { precedenceRules } from './rules/precedence';
import { missingInventory, unreadVarsFile } from './rules/unread';
import { valueRules } from './rules/values';
import { shapeRules } from './rules/shape';
import { syntaxRules } from './rules/syntax';
import { templateRules } from './rules/templates';
import { whenLoaded } from './rules/vars-files';
import { filesNamedBy } from './sites';
import { readVarsFile } from './vars-file';

export { faultsOfSite, loadAsAnsible } from './command';
export { explainHost } from './explain';
export { graphLines, hostListing, listing } from './listing';
export { generatedConfigAt } from './preview';
export { playbookFormat } from './binder/format';
export type { LoadedInventory } from './variables';

const installer = ({ source }: HoldsVariables, project: Project): string | undefined =>
  profilesOfFile(project, source.path)[0]?.name;

const VARIABLE_RULES: readonly Rule<HoldsVariables>[] = [
  encodingRule,
  ...yamlRules,
  ...syntaxRules,
  ...templateRules,
  ...connectionRules,
  ...valueRules,
  ...precedenceRules,
  ...profileRules,
];

const bareTests = (file: HoldsVariables): Definition[] => bareTestsIn(templatesOf(file));

const addressesOf = (host: string, { path }: Source, assignments: readonly Assignment[]): Exports['hostAddresses'][] =>
  assignments.flatMap(({ name, value }) =>
    value.type === 'string' && /^(?:ansible_(?:ssh_)?host|routable_hostname)$/.test(name)
      ? [{ host, address: value.value, path }]
      : [],
  );

export const inventoryFormat: Format = defineFormat<InventoryFile>({
  kind: 'inventory',
  title: 'inventory',
  role: 'owner',
  exampleFile: 'hosts.ini',
  recognise: isInventory,
  likelyName: (path) => hasInventoryName(path.replace(/.*(?=(?:\/[^/]*){2}$)/, '')) && hasInventoryExtension(path),
  read: readInventoryFile,
  installer,
  isIni: ({ syntax }) => syntax === 'ini',
  rules: [...VARIABLE_RULES, ...shapeRules, ...groupRules, ...hostRules],
  feedsMesh: true,
  note: (file, offset, project) => memberNote(file, offset, project) ?? variableNote(file, offset, project),
  outline: inventoryOutline,
  planRename: (_, request, project) => planGroupRename(request, project),
  mentionsBeyondIndex,
  guide(source, project) {
    const ini = !looksLikeYaml(source) && (!/\.ya?ml$/.test(source.path) || /^\[/m.test(source.text));
    const schema = schemaWith(profilesOfFile(project, source.path)[0]);
    return { schema, ini, offers: (slot) => (ini ? offersInIni : offersInYaml)(slot, source, project) };
  },
  exports: {
    mentions: mentionsInInventory,
    nodes: (file, project) => meshIn(file, project).nodes,
    instanceGroups: (file, project) => meshIn(file, project).instanceGroups,
    variables: ({ assignments }) => assignments,
    hostAddresses: ({ source, steps }) =>
      steps.flatMap((step) =>
        step.type === 'hosts' ? step.names.flatMap((host) => addressesOf(host, source, step.variables)) : [],
      ),
    groups: ({ source, steps }) =>
      steps.flatMap((step) =>
        step.type === 'group' && step.declares ? [{ source, name: step.name, at: step.at }] : [],
      ),
    hosts: ({ source, steps }) =>
      steps.flatMap((step) => (step.type === 'hosts' ? step.names.map((name) => ({ source, name, at: step.at })) : [])),
    bareTests,
    blindSpots: ({ source, syntax }, project) =>
      (syntax === 'opaque' ? [source.path] : scriptsBeside(project, source.path)).map(
        (path) => ({ path, hides: 'everything' }) as const,
      ),
  },
});

export const varsFormat: Format = defineFormat({
  kind: 'inventory-vars',
  title: 'vars file',
  installer,
  likelyName: isVarsPath,
  gaps: ({ source, encrypted }) => (encrypted ? [encryptedGap(source)] : []),
  role: 'owner',
  exampleFile: 'hosts.ini',
  recognise: ({ path }) => isVarsPath(path),
  read: readVarsFile,
  rules: [...VARIABLE_RULES.map(whenLoaded), unreadVarsFile],
  feedsMesh: true,
  note: variableNote,
  outline: ({ assignments }) => variableOutline(assignments),
  planRename: (_, request, project) => planGroupRename(request, project),
  mentionsBeyondIndex,
  guide: (source, project) => ({
    schema: propertyOf(propertyOf(schemaWith(profilesOfFile(project, source.path)[0]), 'all'), 'vars') ?? {},
    offers: (slot) => offersInVars(slot, source, project),
  }),
  exports: {
    mentions: mentionsInVars,
    variables: ({ assignments }) => assignments,
    hostAddresses({ source, assignments }) {
      const owner = ownerOf(source.path);
      return owner?.kind === 'host' ? addressesOf(owner.name, source, assignments) : [];
    },
    bareTests,
    blindSpots: ({ source, encrypted }) => (encrypted ? [{ path: source.path, hides: 'variables' } as const] : []),
  },
});

export const ansibleCfgFormat: Format = defineFormat({
  kind: 'ansible-cfg',
  title: 'ansible.cfg',
  isIni: () => true,
  role: 'owner',
  exampleFile: 'hosts.ini',
  recognise: ({ path }) => basename(path) === 'ansible.cfg',
  read: readAnsibleCfg,
  rules: [missingInventory],
  exports: {
    // Ansible does read a README there, but nobody means it as an inventory.
    claims: (config, project) =>
      filesNamedBy(project, config)
        .filter((path) => !/^(?:README|LICENSE)/.test(basename(path)))
        .map((path) => ({ path, kind: 'inventory', is: true })),
    blindSpots: (config, project) =>
      filesNamedBy(project, config)
        .filter((path) => [project.file(path) ?? []].flat().some(isOpaque))
        .map((path) => ({ path, hides: 'everything' }) as const),
  },
});
