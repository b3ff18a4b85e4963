import {
  cached,
  loadAnsible,
  pastedText,
  pasteDamageIn,
  templatedYamlOf,
  yamlRules,
  type PastedModel,
  type Project,
  type Rule,
  type Source,
  type YamlModel,
} from '../../../core';
import { unrenderedGap } from '../../../render/unrendered';
import { ansibleYaml, load } from '../../../syntax';
import type { AwxFile } from '../model';

const REFUSAL = 'Ansible stops with an error as soon as it loads this file.';

/** Ansible may render such a file before anything parses it. */
function mayBeTemplate(source: Source, project: Project): boolean {
  const isInTemplateFolder = /\/(?:templates|files)\//.test(source.path.slice(project.root.length));
  if (isInTemplateFolder || unrenderedGap(source)) return true;
  return !load(templatedYamlOf(source), ansibleYaml).broken;
}

/** A vars file or an inventory gets its syntax errors from the format that owns it. */
const hasOwner = ({ path }: Source, project: Project): boolean =>
  project.documents(path).some(({ format, source }) => format.role === 'owner' && !source.embedding);

const syntaxModelOf = cached((source: Source): YamlModel & PastedModel => {
  const pasteDamage = pasteDamageIn(source);
  const problems = pasteDamage.length > 0 ? [] : loadAnsible(source).problems;
  return { source, refusal: REFUSAL, pasteDamage, problems, duplicates: [] };
});

const whereAnsibleRefuses = (rule: Rule<YamlModel & PastedModel>): Rule<AwxFile> => ({
  ...rule,
  check({ source }, project) {
    if (!loadAnsible(source).broken || hasOwner(source, project) || mayBeTemplate(source, project)) return [];
    return rule.check(syntaxModelOf(source), project);
  },
});

export const syntaxRules: readonly Rule<AwxFile>[] = [pastedText, ...yamlRules].map(whereAnsibleRefuses);
