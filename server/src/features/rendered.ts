import { relative } from 'pathe';
import { groupBy, inFile, type Gap, type Place, type Project, type Source } from '../core';
import { outputAt, renderersOf } from '../workspace';

/** What a tool makes of a file, for one host or one overlay. */
export interface RenderedView {
  /** The host or the overlay. A template by itself has none. */
  readonly name: string | undefined;
  /** The name, with its inventory where several have that name. */
  readonly title: string;
  readonly text: string;
  /** The files leave open which way the template goes, so this is only one of the ways. */
  readonly isGuess: boolean;
}

function textOf(sources: readonly Source[]): string {
  const [first] = sources;
  // Jinja writes line feeds, whatever its template has.
  if (first?.rendering?.kind === 'template') return first.text.replaceAll('\r\n', '\n');
  return sources.map(({ text }) => `${text.trimEnd()}\n`).join('---\n');
}

/** A file's own output, or else that of each file which takes it in. */
function rootsOf(project: Project, path: string): string[] {
  return outputAt(project, path).sources.length > 0 ? [path] : renderersOf(project, path);
}

/** All that is made of a file. A template that is rendered for hosts is not shown by itself. */
export function renderedViewsOf(project: Project, path: string): RenderedView[] {
  const all = rootsOf(project, path).flatMap((root) => outputAt(project, root).sources);
  const bySubject = groupBy(all, ({ path: root, rendering }) =>
    rendering?.kind === 'template' ? `${root} ${rendering.scope ?? ''} ${rendering.name ?? ''}` : root,
  );
  const subjects = [...bySubject.values()].map((sources) => ({ sources, ...sources[0]?.rendering }));
  const isAlone = ({ kind, name }: (typeof subjects)[number]): boolean => kind === 'template' && name === undefined;
  const shown = subjects.every(isAlone) ? subjects : subjects.filter((each) => !isAlone(each));
  const byName = groupBy(shown, ({ name }) => name);
  return shown.map(({ sources, name, scope = path, arms }) => {
    const own = name ?? relative(project.root, sources[0]?.path ?? path);
    const isShared = name !== undefined && (byName.get(name)?.length ?? 0) > 1;
    const title = isShared ? `${own} (${relative(project.root, scope)})` : own;
    return { name, title, text: textOf(sources), isGuess: arms !== undefined };
  });
}

/** What is not known of that output. */
export const gapsInRendering = (project: Project, path: string): (Gap & Place)[] =>
  rootsOf(project, path)
    .flatMap((root) => outputAt(project, root).gaps)
    .map((gap) => ({ ...gap, ...inFile(gap) }));
