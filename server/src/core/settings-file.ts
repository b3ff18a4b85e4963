import { dirname, join, relative } from 'pathe';
import { child, type Node } from '../syntax';
import { insert } from './edits';
import { isWithin } from './folders';
import { defineQuery, type Project, type Query } from './project';
import type { Edit, Fix } from './rule';
import { SETTINGS_FILE } from './settings';
import { yamlOf, type Source } from './source';

export const nearestSettingsFile: Query<Source | undefined> = defineQuery({
  compute(project, folder) {
    if (!isWithin(project.root, folder)) return undefined;
    const own = project.file(join(folder, SETTINGS_FILE));
    if (own) return own;
    return folder === project.root ? undefined : project.ask(nearestSettingsFile, dirname(folder));
  },
});

/** JSON has no comments, so what a `# meshwright:` comment would say of such a file goes into the settings file. */
export const isJson = (source: Source): boolean =>
  /^\s*[[{]/.test(source.text) && (source.path.endsWith('.json') || yamlOf(source).json);

export interface SettingsSection {
  /** The pattern that matches the file and no other. */
  readonly pattern: string;
  /** The settings file's text. It is empty where there is no such file. */
  readonly text: string;
  /** The section's value, where there is such a section. */
  readonly node: Node | undefined;
  /** Makes a fix's edits from one edit of the settings file. */
  readonly edited: (edit: Edit | undefined) => Pick<Fix, 'edits'> | undefined;
  /** Adds the section with this body, and the file if need be. */
  readonly added: (body: string) => Pick<Fix, 'edits' | 'create'>;
}

/** A top-level key of the settings file that governs a path. */
export function settingsSection(project: Project, path: string, key: string): SettingsSection {
  const source = project.ask(nearestSettingsFile, dirname(path));
  const text = source?.text ?? '';
  const edited: SettingsSection['edited'] = (edit) => {
    if (!edit || !source) return undefined;
    return { edits: [{ ...edit, source }] };
  };
  const folder = source ? dirname(source.path) : project.root;
  return {
    pattern: `/${relative(folder, path)}`.replace(/[*?[\\]/g, '\\$&'),
    text,
    node: source && child(yamlOf(source).documents[0]?.root, key),
    edited,
    added(body) {
      const missingLineBreak = text === '' || text.endsWith('\n') ? '' : '\n';
      const section = `${missingLineBreak}${key}:\n${body}\n`;
      const create = { path: join(project.root, SETTINGS_FILE), text: section };
      return edited(insert(text.length, section)) ?? { edits: [], create };
    },
  };
}
