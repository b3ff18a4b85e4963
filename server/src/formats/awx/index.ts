import { defineFormat, describedSchema, type Format } from '../../core';

import { forEachItem, inAwxRole } from './estate';
import { instancesOf } from './facts';
import { groupsOf, lookedUp, podSpecsOf } from './groups';
import { readAwx, readAwxFile } from './model';
import { mentionsIn, offersIn, outlineOf } from './names';
import { advice } from './rules/advice';
import { groupRules } from './rules/groups';
import { instanceRules } from './rules/instances';
import { optionRules } from './rules/options';
import { referenceRules } from './rules/references';
import { ALONE } from './tasks';
import { moduleOf, subjectOfModule, TELLING, variableOf } from './vocabulary';

/** From the last module or variable of ours on the way, under the name that the schema has for it. */
function rebase(path: readonly (string | number)[]): (string | number)[] | undefined {
  const names = path.map((step) => {
    const [module, variable] = [subjectOfModule(moduleOf(String(step))), variableOf(String(step))?.subject];
    return module ?? (variable && `controller_${variable}s`);
  });
  const index = names.findLastIndex(Boolean);
  return index < 0 ? undefined : [names[index] ?? '', ...path.slice(index + 1)];
}

export const awxFormat: Format = defineFormat({
  kind: 'awx',
  title: 'AWX configuration as code',
  role: 'context',
  exampleFile: 'awx.yml',
  feedsMesh: true,
  recognise(file, project) {
    if (!TELLING.test(file.text) || !/\.(?:ya?ml|json)$|\/(?:group|host)_vars\//.test(file.path)) return false;
    const { items, podSpecs } = inAwxRole(file.path, project)
      ? readAwx(file, { ...ALONE, inAwxRole: true })
      : readAwxFile(file);
    return items.length + podSpecs.length > 0;
  },
  read: readAwxFile,
  rules: [...optionRules, ...instanceRules, ...groupRules, ...referenceRules, advice].map(forEachItem),
  embedded: podSpecsOf,
  outline: outlineOf,
  guide: (source, project) => ({
    schema: describedSchema('awx-as-code'),
    rebase,
    offers: (slot) => offersIn(slot, source, project),
  }),
  exports: { claims: lookedUp, mentions: mentionsIn, nodes: instancesOf, instanceGroups: groupsOf },
});
