import { dirname } from 'pathe';
import { quote, series } from '../core';
import { gapsInRendering, renderedViewsOf, type RenderedView } from '../features';
import { outputAt } from '../workspace';
import { where } from './places';
import { openTargets, shownPath, type Target } from './project';
import { CannotRun, printData, warn } from './terminal';

export interface RenderOptions {
  readonly host?: string;
}

/** A folder stands for the one file in it that is rendered, such as its kustomization. */
function fileIn({ workspace, path, isFolder }: Target): string {
  if (!isFolder) return path;
  const own = workspace.renderedPaths().filter((each) => dirname(each) === path);
  const built = own.filter((each) => outputAt(workspace, each).sources.length > 0);
  if (built.length > 1) throw new CannotRun(`name one of ${series(built.map(shownPath), 'or')}`);
  return built[0] ?? own[0] ?? path;
}

function viewsFor(host: string | undefined, all: readonly RenderedView[], path: string): readonly RenderedView[] {
  const names = [...new Set(all.flatMap(({ name }) => name ?? []))];
  if (host === undefined) return all;
  const own = all.filter(({ name }) => name === host);
  if (own.length > 0) return own;
  const known =
    names.length > 0
      ? `It is rendered for ${series(names.map(quote), 'and')}`
      : 'No task and inventory here name its hosts';
  throw new CannotRun(`${shownPath(path)} is not known to be rendered for ${quote(host)}. ${known}`);
}

export async function render(argument: string, { host }: RenderOptions): Promise<number> {
  const [target] = await openTargets([argument]);
  if (!target) throw new CannotRun(`cannot read ${argument}`);
  const path = fileIn(target);
  const all = renderedViewsOf(target.workspace, path);
  for (const gap of gapsInRendering(target.workspace, path)) warn(`${where(gap)}: ${gap.reason}`);
  if (all.length === 0) {
    throw new CannotRun(
      `${shownPath(path)} is no template, overlay or Helm values of AWX or its mesh that can be rendered`,
    );
  }

  const views = viewsFor(host, all, path);
  if (views.some(({ isGuess }) => isGuess)) warn('Conditions that the files leave open are taken as true.');
  const texts = views.map(({ title, text }) =>
    views.length > 1 ? `---\n# ${quote(title)}\n${text.replace(/^---\n/, '')}` : text,
  );
  printData(texts.map((text) => text.replace(/\n$/, '')).join('\n'));
  return 0;
}
