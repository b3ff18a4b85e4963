import { isSample, type Finding, type Rule } from '../../../core';
import { lineText } from '../../../syntax';
import type { HoldsVariables } from '../model';

/** The ways in which a sample asks for a value: `<host>`, `${HOST}`, `10.x.x.x`, `your-host`, or a word in capitals. */
const PLACEHOLDERS = [
  /<[^<>]+>|\$\{\w+\}/,
  /\b(?:x{2,}|x\.x|change_?me|your[-_ ])/i,
  /[=:][ \t]*["']?[A-Z][A-Z_-]{3,}\b/,
];

/** A sample is there to be filled in, so the rule leaves each of its lines with a placeholder alone. */
export function sparingPlaceholders<File extends HoldsVariables>(rule: Rule<File>): Rule<File> {
  return {
    ...rule,
    check(file, project) {
      const { path, text } = file.source;
      const findings = rule.check(file, project);
      if (!isSample(path, project.root)) return findings;
      const isOnPlaceholder = ({ at }: Finding): boolean =>
        PLACEHOLDERS.some((each) => each.test(lineText(text, at.start)));
      return [...findings].filter((finding) => !isOnPlaceholder(finding));
    },
  };
}
