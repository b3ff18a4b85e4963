import { basename } from 'pathe';
import { quote, series, type Project } from '../core';
import { generatedConfigsIn } from '../formats/inventory';
import { launchedPod, launchedPodText } from '../formats/pod';
import type { Bookmark, Preview } from '../protocol';
import { rangeOf } from '../workspace';
import { bookmarkAt, follow } from './bookmarks';
import { indexOfSpecAt, podSpecsIn, type PodSpecUse } from './pod-specs';
import { renderedViewsOf, type RenderedView } from './rendered';

/** The things in a file that a preview can be of. */
interface Subjects {
  readonly names: readonly string[];
  indexAt(offset: number): number;
  textOf(index: number): string;
}

/** The pod that AWX would launch for the group at an offset, or for the bookmarked one, as YAML. */
export function effectivePodAt(
  project: Project,
  path: string,
  offset: number,
  bookmark?: Bookmark,
): Preview | undefined {
  const specs = podSpecsIn(project, path);
  const subjects: Subjects = {
    names: specs.map(({ groups }) => groups[0] ?? ''),
    indexAt: (at) => indexOfSpecAt(specs, at),
    textOf: (index) => (specs[index] ? podText(project, specs[index]) : ''),
  };
  return previewOf(subjects, offset, bookmark);
}

/** The receptor.conf that `ansible.receptor` would write for the host at an offset, or for the bookmarked one. */
export function generatedConfigAt(
  project: Project,
  path: string,
  offset: number,
  bookmark?: Bookmark,
): Preview | undefined {
  const subjects = generatedConfigsIn(project, path);
  return subjects && previewOf(subjects, offset, bookmark);
}

/** What a template gives for a host, or what an overlay builds: the first of those, or the bookmarked one. */
export function renderedAt(project: Project, path: string, bookmark?: Bookmark): Preview | undefined {
  const views = renderedViewsOf(project, path);
  const names = views.map(({ title }) => title);
  const preview = previewOf({ names, indexAt: () => 0, textOf: (index) => viewText(views[index]) }, 0, bookmark);
  if (!preview || bookmark) return preview;
  return { ...preview, choices: names };
}

function viewText(view: RenderedView | undefined): string {
  if (!view) return '';
  const legend = view.text.includes('{{') ? '# A {{ }} is a secret, or is not known.\n' : '';
  const caution = view.isGuess ? '# Conditions that the files leave open are taken as true.\n' : '';
  return `# Rendered for ${quote(view.title)}\n${legend}${caution}${view.text}`;
}

function previewOf(subjects: Subjects, offset: number, previous: Bookmark | undefined): Preview | undefined {
  const { names } = subjects;
  if (names.length === 0) return undefined;
  if (!previous) {
    const bookmark = bookmarkAt(names, subjects.indexAt(offset));
    return { bookmark, text: subjects.textOf(bookmark.index) };
  }
  const bookmark = follow(previous, names);
  if (bookmark) return { bookmark, text: subjects.textOf(bookmark.index) };
  // The old bookmark is kept, so that Undo brings the preview back.
  const name = previous.name === '' ? 'What was shown here' : quote(previous.name);
  return { bookmark: previous, text: `# ${name} is no longer in the file, or a syntax error hides it.\n` };
}

function podText(project: Project, spec: PodSpecUse): string {
  const title = `# ${titleOf(project, spec)}\n`;
  const launched = launchedPod(spec.source);
  if (!launched) return `${title}# This pod spec is a template, so its pod is known only once it is rendered.\n`;
  const pod = launchedPodText(launched);
  if (!launched.ignored) return title + pod;
  return `${title}# AWX IGNORES this pod spec, and launches its default pod. ${launched.ignored.message}\n${pod}`;
}

function titleOf(project: Project, { source, groups, place }: PodSpecUse): string {
  const names = source.embedding || groups.length > 0 ? groups : groupsThatLoad(project, source.path);
  if (names.length === 1) return `The pod of the container group ${series(names.map(quote), 'and')}`;
  if (names.length > 1) return `The pod of the container groups ${series(names.map(quote), 'and')}`;
  const file = quote(basename(source.path));
  if (!source.embedding) return `The pod for ${file}`;
  return `The pod for the pod spec at line ${rangeOf(place).start.line + 1} of ${file}`;
}

function groupsThatLoad(project: Project, path: string): string[] {
  const groups = project.all('instanceGroups').filter(({ podSpec }) => podSpec === path);
  return [...new Set(groups.map(({ name }) => name))];
}
