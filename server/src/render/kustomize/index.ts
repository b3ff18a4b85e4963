import { dirname, relative } from 'pathe';
import { defineQuery, NOT_RENDERED, type Project, type Query, type Rendered, type Source } from '../../core';
import { firstContentLine } from '../../syntax';
import { deployersIn, holdsDeployer } from './deployers';
import {
  hasKind,
  includedBy,
  isKustomization,
  isOverlay,
  leadsToObjects,
  OBJECT_KINDS,
  ourFilesBelow,
  settingsOf,
} from './kustomization';
import { render, type Run } from './run';

export { inlinePatchesOf, KUSTOMIZATION_NAMES } from './kustomization';
export { KUSTOMIZE_RULES } from './rules';

export const isKustomizeFile = (source: Source): boolean => isKustomization(source) || holdsDeployer(source);

/** The files that are built only as a part of this one. */
export function inputsOf(source: Source, project: Project): string[] {
  if (isKustomization(source)) return includedBy(source, project);
  return deployersIn(source, project).map(({ kustomization }) => kustomization.path);
}

/** What `kustomize build` makes of a kustomization, or of those that the deployers in a file patch. */
export function renderKustomizeFile(source: Source, project: Project): Rendered {
  if (isKustomization(source)) {
    const folder = dirname(source.path);
    const labels = labelsFor(project, isOverlay(project, source.path) ? folder : undefined);
    return renderIfWanted(project, { kustomization: source, settings: settingsOf(source), path: source.path, labels });
  }
  const labels = labelsFor(project, source.path);
  const all = deployersIn(source, project).map((each) =>
    renderIfWanted(project, { ...each, path: source.path, labels }),
  );
  return {
    sources: all.flatMap(({ sources }) => sources),
    consumed: all.flatMap(({ consumed }) => consumed),
    faults: all.flatMap(({ faults }) => faults),
    gaps: all.flatMap(({ gaps }) => gaps),
  };
}

const labelsFor = ({ root }: Project, scope: string | undefined): Run['labels'] => ({
  name: (scope && relative(root, scope)) || undefined,
  scope,
});

/** The rules compare AWX with the Secrets and roles of the whole project, so those are needed as they are built. */
const deploysAwx: Query<boolean> = defineQuery({
  compute: (project) => ['operator', 'helm'].some((kind) => project.filesOfKind(kind).length > 0),
});

function renderIfWanted(project: Project, run: Run): Rendered {
  const { path } = run.kustomization;
  const ourFiles = ourFilesBelow(project, path);
  if (ourFiles.length > 0) return render(project, run) ?? pastLimit(project, [path, ...ourFiles]);
  if (!project.ask(deploysAwx) || !leadsToObjects(project, path)) return NOT_RENDERED;

  // Another application's build is not ours to judge. It only takes the place of its written objects.
  const { sources, consumed } = render(project, run) ?? NOT_RENDERED;
  return { ...NOT_RENDERED, sources, consumed: consumed.filter((file) => hasKind(project, file, OBJECT_KINDS)) };
}

function pastLimit(project: Project, consumed: readonly string[]): Rendered {
  const reason = 'Its Kustomize build is past a size limit, so it is not checked.';
  const gaps = consumed
    .flatMap((path) => project.file(path) ?? [])
    .map((source) => ({ source, at: firstContentLine(source.text), cause: 'limit', reason, hidesMesh: true }) as const);
  return { ...NOT_RENDERED, consumed, gaps };
}
