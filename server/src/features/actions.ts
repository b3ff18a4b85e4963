import { addItem, fix, isJson, SETTINGS_FILE, settingsSection, type Fix, type Project, type Source } from '../core';
import { suppressFile, suppressLine, toFileFix, type Diagnostic, type FileFix } from '../workspace';

/** The ways to silence a finding. JSON has no comments, so there it takes the settings file. */
export function silencingFixes(project: Project, diagnostic: Diagnostic): FileFix[] {
  const { source, rule } = diagnostic;
  const fixes = isJson(source) ? silenceInSettings(project, source, rule) : silenceByComment(project, diagnostic);
  return fixes.flatMap((each) => toFileFix(each, source) ?? []);
}

function silenceByComment(project: Project, { source, rule, at, hasRepeats }: Diagnostic): Fix[] {
  const inFile = fix(`Silence ${rule} in this file`, false, suppressFile(source, rule));
  // A hint for several lines would only move to the next of them.
  if (hasRepeats) return inFile;
  return [...fix(`Silence ${rule} on this line`, false, suppressLine(project, source, rule, at.start)), ...inFile];
}

function silenceInSettings(project: Project, { path }: Source, rule: string): Fix[] {
  const { pattern, text, node, edited, added } = settingsSection(project, path, 'overrides');
  const item = `files: [${JSON.stringify(pattern)}]\nrules:\n  ${rule}: off`;
  const change = node ? edited(addItem(text, node, item)) : added(`  - ${item.replaceAll('\n', '\n    ')}`);
  return change ? [{ title: `Silence ${rule} in this file, in ${SETTINGS_FILE}`, safe: false, ...change }] : [];
}
