import { isSample, type Finding, type Project, type Rule } from '../../../core';
import { lineText } from '../../../syntax';
import type { HoldsVariables } from '../model';
import { ownerOf } from '../vars-paths';

/** The ways in which a sample asks for a value: `<host>`, `${HOST}`, `10.x.x.x`, `your-host`, or a word in capitals. */
const PLACEHOLDERS = [
  /<[^<>]+>|\$\{\w+\}/,
  /\b(?:x{2,}|x\.x|change_?me|your[-_ ])/i,
  /[=:][ \t]*["']?[A-Z][A-Z_-]{3,}\b/,
];

const holdsPlaceholder = (text: string): boolean => PLACEHOLDERS.some((each) => each.test(text));

/** A sample may also ask in plain words, as `{{ name of the site }}` does. */
export const hasWordsInBraces = (text: string): boolean => /\{\{ *\w+(?: \w+)+ *\}\}/.test(text);

/** Whether a file is a sample. Vars files that are copied for each new group or host often go by the name `template`. */
export function isSampleFile(project: Project, path: string): boolean {
  if (isSample(path, project.root)) return true;
  const owner = ownerOf(path);
  if (owner?.name !== 'template' && owner?.name !== '_template') return false;
  return !project.names(`${owner.kind}s`).has(owner.name);
}

/** A sample is there to be filled in, so the rule leaves each of its lines with a placeholder alone. */
export function sparingPlaceholders<File extends HoldsVariables>(rule: Rule<File>): Rule<File> {
  return {
    ...rule,
    check(file, project) {
      const { path, text } = file.source;
      const findings = rule.check(file, project);
      if (!isSampleFile(project, path)) return findings;
      const isOnPlaceholder = ({ at }: Finding): boolean => holdsPlaceholder(lineText(text, at.start));
      return [...findings].filter((finding) => !isOnPlaceholder(finding));
    },
  };
}
