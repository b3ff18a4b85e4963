import { dirname, join, relative } from 'pathe';
import { insert, SETTINGS_FILE, yamlOf, type Edit, type Fix, type Project, type Source } from '../core';
import { child, type Node } from '../syntax';
import { nearestSettingsFile } from '../workspace';

/** It has no comments, so what one would say goes into the settings file. */
export const isJson = (source: Source): boolean =>
  /^\s*[[{]/.test(source.text) && (source.path.endsWith('.json') || yamlOf(source).json);

export interface SettingsSection {
  /** The pattern that matches the file and no other. */
  readonly pattern: string;
  /** The settings file's text and the section's value, where there is such a section. */
  readonly text: string;
  readonly node: Node | undefined;
  readonly edited: (edit: Edit | undefined) => Pick<Fix, 'edits'> | undefined;
  /** Adds the section with this body, and the file if need be. */
  readonly added: (body: string) => Pick<Fix, 'edits' | 'create'>;
}

/** A top-level key of the settings file that governs a path. */
export function settingsSection(project: Project, path: string, key: string): SettingsSection {
  const source = project.ask(nearestSettingsFile, dirname(path));
  const text = source?.text ?? '';
  const edited: SettingsSection['edited'] = (edit) => edit && source && { edits: [{ ...edit, source }] };
  return {
    pattern: `/${relative(source ? dirname(source.path) : project.root, path)}`.replace(/[*?[\\]/g, '\\$&'),
    text,
    node: source && child(yamlOf(source).documents[0]?.root, key),
    edited,
    added(body) {
      const section = `${/(?:^|\n)$/.test(text) ? '' : '\n'}${key}:\n${body}\n`;
      const create = { path: join(project.root, SETTINGS_FILE), text: section };
      return edited(insert(text.length, section)) ?? { edits: [], create };
    },
  };
}
