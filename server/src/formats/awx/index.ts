import { dirname, resolve } from 'pathe';
import {
  defineFormat,
  describedSchema,
  embedNode,
  embedString,
  roleOf,
  type Claim,
  type Embedded,
  type Format,
  type Project,
} from '../../core';
import { stringOf } from '../../syntax';
import { forEachItem, inAwxRole } from './estate';
import { instancesOf } from './facts';
import { readAwx, readAwxFile, type AwxFile } from './model';
import { advice } from './rules/advice';
import { groupRules } from './rules/groups';
import { instanceRules } from './rules/instances';
import { optionRules } from './rules/options';
import { referenceRules } from './rules/references';
import { ALONE } from './tasks';
import { moduleOf, subjectOfModule, TELLING, variableOf } from './vocabulary';

const LOOKUP =
  /^\s*\{\{\s*lookup\(\s*['"](?:ansible\.builtin\.)?(file|template)['"]\s*,\s*['"]([^'"{]+)['"]\s*\)\s*(?:\|\s*from_yaml\s*)?\}\}\s*$/;

const ONE_EXPRESSION = /^\s*\{\{(?:(?!\}\}).)*\}\}\s*$/s;

function podSpecsOf({ source, podSpecs }: AwxFile): Embedded[] {
  return podSpecs.flatMap((value) => {
    const { type, node } = value;
    if (ONE_EXPRESSION.test(stringOf(value) ?? '')) return [];
    const inner =
      node?.kind === 'mapping'
        ? embedNode(source, node)
        : node?.kind === 'scalar' && type === 'string'
          ? embedString(source, node)
          : undefined;
    return inner ? [{ kind: 'pod', source: inner }] : [];
  });
}

/** The files that lookups load as pod specs. A vars file's lookup runs in a playbook, most likely in a folder above it. */
function lookedUp({ source, podSpecs }: AwxFile, project: Project): Claim[] {
  return podSpecs.flatMap((value) => {
    const [, plugin, written] = LOOKUP.exec(stringOf(value) ?? '') ?? [];
    if (written === undefined) return [];
    const folders = [roleOf(source.path) ?? []].flat();
    for (
      let folder = dirname(source.path);
      folder.length >= project.root.length && folder !== dirname(folder);
      folder = dirname(folder)
    )
      folders.push(folder);
    const path = folders
      .flatMap((folder) => [resolve(folder, `${plugin}s`, written), resolve(folder, written)])
      .find((each) => project.file(each));
    return path === undefined ? [] : [{ path, kind: 'pod', is: true }];
  });
}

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
  guide: () => ({ schema: describedSchema('awx-as-code'), rebase }),
  exports: { claims: lookedUp, nodes: instancesOf },
});
