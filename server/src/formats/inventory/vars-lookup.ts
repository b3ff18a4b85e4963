import { extname, join } from 'pathe';
import { defineQuery, type DirectoryEntry, type Project, type Query } from '../../core';
import { isEndlessLink } from './folder-links';

const entriesByName: Query<ReadonlyMap<string, DirectoryEntry>> = defineQuery({
  compute: (project, folder) => new Map(project.list(folder)?.map((entry) => [entry.name, entry])),
});

/** Ansible adds the dot that an extension in its settings lacks. It does so only here, and not inside a folder. */
export const withDot = (extension: string): string =>
  extension === '' || extension.includes('.') ? extension : `.${extension}`;

/** Of `NAME`, `NAME.yml` and the name with each other extension, only the first that exists is read. */
export function varsEntry(
  project: Project,
  folder: string,
  name: string,
  extensions: readonly string[],
): DirectoryEntry | undefined {
  const entries = project.ask(entriesByName, folder);
  if (entries.size === 0) return undefined;
  return extensions.map((extension) => entries.get(name + withDot(extension))).find((entry) => entry !== undefined);
}

export function isReadInFolder(
  { name, isDirectory }: Pick<DirectoryEntry, 'name' | 'isDirectory'>,
  extensions: readonly string[],
): boolean {
  if (name.startsWith('.') || name.endsWith('~')) return false;
  return isDirectory ? extname(name) === '' : extensions.includes(extname(name));
}

/** The files that hold the variables of a group or a host. A folder that cannot be listed is given itself. */
export function varsPaths(project: Project, folder: string, name: string, extensions: readonly string[]): string[] {
  const filesOf = (parent: string, entry: DirectoryEntry): string[] => {
    const path = join(parent, entry.name);
    if (!entry.isDirectory) return [path];
    if (isEndlessLink(project, parent, entry)) return [];
    const entries = project.list(path)?.filter((each) => isReadInFolder(each, extensions));
    return entries?.flatMap((each) => filesOf(path, each)) ?? [path];
  };
  const entry = varsEntry(project, folder, name, extensions);
  return entry ? filesOf(folder, entry) : [];
}
