import { join } from 'pathe';
import type { Project, Source } from '../../core';
import { namesRead, type IgnoredNames } from './configuration/ignored-names';
import { isEndlessLink } from './folder-links';

/** The files at these paths, without those that cannot be opened. */
export const sourcesAt = (project: Project, paths: readonly string[]): Source[] =>
  paths.flatMap((path) => project.file(path) ?? []);

/**
 * The files that Ansible reads for `-i path`, in its order.
 * It gives none where the ignore patterns cannot be applied, since any file may then be one that holds a secret.
 */
export function sourceFiles(
  project: Project,
  path: string,
  ignored: IgnoredNames,
  { isFlat = false } = {},
): string[] | undefined {
  const entries = project.list(path);
  if (!entries) return [path];

  const allNames = entries.map(({ name }) => name);
  const names = namesRead(allNames, ignored);
  if (!names) return undefined;

  const folders = new Map(entries.filter(({ isDirectory }) => isDirectory).map((entry) => [entry.name, entry]));
  const files: string[][] = [];
  for (const name of names) {
    const folder = folders.get(name);
    if (!folder) {
      files.push([join(path, name)]);
      continue;
    }
    if (isFlat || isEndlessLink(project, path, folder)) continue;
    const below = sourceFiles(project, join(path, name), ignored);
    if (!below) return undefined;
    files.push(below);
  }
  return files.flat();
}
