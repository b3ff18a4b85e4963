import { addItem, applyEdits, fix, SETTINGS_FILE, type Fix, type Project, type Source } from '../core';
import { span, type Span } from '../syntax';
import {
  suppressFile,
  suppressLine,
  toFileFix,
  type Diagnostic,
  type FileEdit,
  type FileFix,
  type Workspace,
} from '../workspace';
import { isJson, settingsSection } from './settings-file';

const MAX_ROUNDS = 10;

/** The ways to silence a finding. JSON has no comments, so there it takes the settings file. */
export function silencingFixes(project: Project, { source, rule, at }: Diagnostic): FileFix[] {
  const fixes = isJson(source)
    ? silenceInSettings(project, source, rule)
    : [
        ...fix(`Silence ${rule} on this line`, false, suppressLine(source, rule, at.start)),
        ...fix(`Silence ${rule} in this file`, false, suppressFile(source, rule)),
      ];
  return fixes.flatMap((each) => toFileFix(each, source) ?? []);
}

function silenceInSettings(project: Project, { path }: Source, rule: string): Fix[] {
  const { pattern, text, node, edited, added } = settingsSection(project, path, 'overrides');
  const item = `files: [${JSON.stringify(pattern)}]\nrules:\n  ${rule}: off`;
  const change = node ? edited(addItem(text, node, item)) : added(`  - ${item.replaceAll('\n', '\n    ')}`);
  return change ? [{ title: `Silence ${rule} in this file, in ${SETTINGS_FILE}`, safe: false, ...change }] : [];
}

/** The first safe fix of each finding, as far as they keep to this file and out of each other's way. */
function safeEdits(diagnostics: readonly Diagnostic[], source: Source): FileFix[] {
  const taken: Span[] = [];
  return diagnostics.flatMap(({ fixes }) => {
    const safe = fixes.find((each) => each.safe && !each.rename && each.edits.every((edit) => edit.source === source));
    if (!safe || safe.edits.some(({ at }) => taken.some((other) => at.start <= other.end && other.start <= at.end)))
      return [];
    taken.push(...safe.edits.map(({ at }) => at));
    return [safe];
  });
}

/**
 * A file's text with every safe fix applied, and those that they bring to light.
 * The workspace is left holding that text, as if it were unsaved.
 */
export function fixAll(workspace: Workspace, path: string): { text: string; applied: number } | undefined {
  let applied = 0;
  for (let round = 0; ; round++) {
    const source = workspace.file(path);
    const fixes = source && round < MAX_ROUNDS ? safeEdits(workspace.diagnostics(path), source) : [];
    if (!source || fixes.length === 0) return source && applied > 0 ? { text: source.text, applied } : undefined;
    applied += fixes.length;
    workspace.setText(
      path,
      applyEdits(
        source.text,
        fixes.flatMap(({ edits }) => edits),
      ),
    );
  }
}

/** Every safe fix of a file as one edit, from the first change to the last. The workspace stays as it was. */
export function fixAllEdit(workspace: Workspace, source: Source): FileEdit | undefined {
  const { path, text } = source;
  const fixed = fixAll(workspace, path)?.text;
  if (fixed === undefined) return undefined;
  workspace.setText(path, text);
  // Whole lines, so that the edit cannot split a CRLF or a surrogate pair.
  const [before, after] = [text.split(/(?<=\n)/), fixed.split(/(?<=\n)/)];
  while (before.length > 0 && before.at(-1) === after.at(-1)) for (const lines of [before, after]) lines.pop();
  const same = before.findIndex((line, index) => line !== after[index]);
  const start = before.slice(0, same < 0 ? before.length : same).join('').length;
  return { source, at: span(start, before.join('').length), text: after.join('').slice(start) };
}
