import { defineFormat, isEncrypted, type Format } from '../../../core';
import { offersInPlaybook } from '../offers';
import { mentionsBeyondIndex, planGroupRename } from '../rename';
import { groupsMadeIn, hostsMadeIn, loadedFiles, variables } from './definitions';
import { definedAs, mentionsIn } from './mentions';
import { isAnsibleFile, readAnsibleFile } from './playbook';
import { bareTestsIn, bindingsOf } from './values';
import { usesOfTemplate } from '../template-uses';

export const playbookFormat: Format = defineFormat({
  kind: 'ansible',
  title: 'playbook or role',
  role: 'context',
  exampleFile: 'site.yml',
  recognise: isAnsibleFile,
  read: readAnsibleFile,
  rules: [],
  guide: (source, project) => ({ schema: {}, offers: (slot) => offersInPlaybook(slot, source, project) }),
  planRename: (_, request, project) => planGroupRename(request, project),
  mentionsBeyondIndex,
  usesOfTemplate,
  exports: {
    variables,
    bareTests: (file) => bareTestsIn(bindingsOf(file)),
    groups: groupsMadeIn,
    hosts: hostsMadeIn,
    mentions: (file, project) => [
      ...definedAs('variable', variables(file, project)),
      ...definedAs('host', hostsMadeIn(file)),
      ...bindingsOf(file).flatMap(mentionsIn),
    ],
    blindSpots: (file, project) =>
      [file.source, ...loadedFiles(file, project)]
        .filter(isEncrypted)
        .map(({ path }) => ({ path, hides: 'variables' }) as const),
  },
});
