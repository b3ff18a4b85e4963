import { dirname, join, relative } from 'pathe';
import { addItem, applyEdits, fix, insert, SETTINGS_FILE, yamlOf, type Fix, type Project, type Source } from '../core';
import { child, type Span } from '../syntax';
import {
  nearestSettingsFile,
  suppressFile,
  suppressLine,
  toFileFix,
  type Diagnostic,
  type FileFix,
  type Workspace,
} from '../workspace';

const MAX_ROUNDS = 10;

/** The ways to silence a finding. JSON has no comments, so there it takes the settings file. */
export function silencingFixes(project: Project, { source, rule, at }: Diagnostic): FileFix[] {
  const isJson = /^\s*[[{]/.test(source.text) && (source.path.endsWith('.json') || yamlOf(source).json);
  const fixes = isJson
    ? silenceInSettings(project, source, rule)
    : [
        ...fix(`Silence ${rule} on this line`, false, suppressLine(source, rule, at.start)),
        ...fix(`Silence ${rule} in this file`, false, suppressFile(source, rule)),
      ];
  return fixes.flatMap((each) => toFileFix(each, source) ?? []);
}

function silenceInSettings(project: Project, { path }: Source, rule: string): Fix[] {
  const title = `Silence ${rule} in this file, in ${SETTINGS_FILE}`;
  const source = project.ask(nearestSettingsFile, dirname(path));
  const pattern = `/${relative(source ? dirname(source.path) : project.root, path)}`.replace(/[*?[\\]/g, '\\$&');
  const item = `files: [${JSON.stringify(pattern)}]\nrules:\n  ${rule}: off`;
  const section = `overrides:\n  - ${item.replaceAll('\n', '\n    ')}\n`;
  if (!source)
    return [{ title, safe: false, edits: [], create: { path: join(project.root, SETTINGS_FILE), text: section } }];
  const overrides = child(yamlOf(source).documents[0]?.root, 'overrides');
  const edit = overrides
    ? addItem(source.text, overrides, item)
    : insert(source.text.length, /(?:^|\n)$/.test(source.text) ? section : `\n${section}`);
  return fix(title, false, edit && { ...edit, source });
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
