import { defineFormat, isEncrypted, type Format } from '../../core';
import { asMembers, definedAs, patternPartsIn, usesIn } from './names';
import { offersInPlaybook } from './offers';
import { bareTests, groupsMadeIn, hostsMadeIn, isContext, loadedFiles, read, variables } from './playbook';
import { planGroupRename } from './rename';

export const playbookFormat: Format = defineFormat({
  kind: 'ansible',
  role: 'context',
  exampleFile: 'site.yml',
  recognise: isContext,
  read,
  rules: [],
  guide: (_, project) => ({ schema: {}, offers: (slot) => offersInPlaybook(slot, project) }),
  planRename: (_, mention, project, next) => planGroupRename(mention, next, project),
  exports: {
    variables,
    bareTests,
    groups: groupsMadeIn,
    hosts: hostsMadeIn,
    mentions: (context, project) => [
      ...definedAs('variable', variables(context, project)),
      ...definedAs('group', groupsMadeIn(context)),
      ...definedAs('host', hostsMadeIn(context)),
      ...asMembers(context.root ? patternPartsIn(context.source) : []),
      ...usesIn(context.source),
    ],
    blindSpots: (context, project) =>
      [context.source, ...loadedFiles(context, project)]
        .filter(isEncrypted)
        .map(({ path }) => ({ path, hides: 'variables' }) as const),
  },
});
