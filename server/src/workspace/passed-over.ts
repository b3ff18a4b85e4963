import { basename } from 'pathe';
import { isVendored, type DirectoryEntry, type Project } from '../core';
import { wholeFileGap, type FileGap } from './coverage';
import { WHY_UNREADABLE } from './disk';
import { FORMATS, hasLikelyName, likelyFormatOf } from './registry';
import { isCandidate, isIgnoredByGit, isSearchedFolder, joinPath, nameProblemOf } from './scan';

const IGNORED_BY_GIT = 'Git ignores it. Name it on the command line to check it.';

/** What looks like ours in and below a folder, and is not in the index. Each is listed, so that none passes for clean. */
export function passedOverBelow(project: Project, folder: string): FileGap[] {
  const indexed = new Set(project.paths());
  const gaps: FileGap[] = [];
  const visit = (parent: string, isInIgnoredFolder: boolean): void => {
    for (const entry of project.list(parent) ?? []) {
      const path = joinPath(parent, entry.name);
      const problem = nameProblemOf(entry.name);
      const isIgnored = isInIgnoredFolder || (!problem && isIgnoredByGit(project, path, entry.isDirectory));
      if (problem) gaps.push(...unusableName(project, path, entry, problem, isIgnored));
      else if (entry.isDirectory && entry.isLink) gaps.push(...linkedFolder(project, path));
      else if (entry.isDirectory && isSearchedFolder(project, path)) visit(path, isIgnored);
      else if (!entry.isDirectory && isIgnored && !indexed.has(path)) gaps.push(...ignoredFile(project, path));
    }
  };
  visit(folder, false);
  return gaps;
}

function unusableName(
  project: Project,
  path: string,
  entry: DirectoryEntry,
  problem: string,
  isIgnored: boolean,
): FileGap[] {
  const mayBeOurs = entry.isDirectory || isCandidate(path);
  const isUnwanted = isIgnored || project.settings(entry.isDirectory ? `${path}/` : path).ignored;
  return mayBeOurs && !isUnwanted ? [wholeFileGap(path, problem, true)] : [];
}

/** A link to a folder of the project hides nothing, since that folder is searched under its own name. */
function linkedFolder(project: Project, path: string): FileGap[] {
  const leadsOutside = project.list(path) === undefined;
  const mayHoldOurs = hasLikelyName(joinPath(path, 'main.yml')) && !project.settings(`${path}/`).ignored;
  return leadsOutside && mayHoldOurs ? [wholeFileGap(path, WHY_UNREADABLE.outside, true)] : [];
}

/** Ignored folders can be vast, so a file there is opened only if its name gives a reason. */
function ignoredFile(project: Project, path: string): FileGap[] {
  const isLikely = isCandidate(path) && (likelyFormatOf(path) !== undefined || basename(path).endsWith('.conf'));
  if (!isLikely || project.settings(path).ignored || isVendored(project, path)) return [];
  const file = project.file(path);
  const format = file && FORMATS.find((each) => each.role === 'owner' && each.recognise(file, project));
  return format ? [wholeFileGap(path, IGNORED_BY_GIT, format.feedsMesh === true)] : [];
}
