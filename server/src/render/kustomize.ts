import { dirname } from 'pathe';
import { defineQuery, pathFrom, yamlOf, type Project, type Query, type Source } from '../core';
import { child, itemsOf, slice, textOf, type Node } from '../syntax';

export const KUSTOMIZATION_NAMES: readonly string[] = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** What one overlay does to a file that it includes. */
export interface Overlay {
  /** The kustomization that no other includes. */
  readonly root: string;
  readonly namespace: string | undefined;
  readonly prefix: string;
  readonly suffix: string;
  /** The text of every patch and replacement on the way. */
  readonly patches: readonly string[];
}

export interface Kustomizations {
  readonly overlays: ReadonlyMap<string, readonly Overlay[]>;
  readonly patchFiles: ReadonlySet<string>;
}

interface Kustomization {
  readonly source: Source;
  readonly root: Node | undefined;
  readonly includes: readonly string[];
  readonly patchFiles: readonly string[];
  readonly inlinePatches: readonly string[];
}

function readKustomization(source: Source): Kustomization {
  const root = yamlOf(source).documents[0]?.root;
  const items = (...keys: readonly string[]): Node[] => keys.flatMap((key) => itemsOf(child(root, key)));
  const pathOf = (item: Node): string[] => {
    const written = textOf(child(item, 'path') ?? item);
    // A string with line breaks is a patch itself, and no path.
    return written && !written.includes('\n') ? [pathFrom(dirname(source.path), written)] : [];
  };
  const patches = items('patches', 'patchesStrategicMerge', 'patchesJson6902', 'replacements', 'transformers');
  return {
    source,
    root,
    includes: items('resources', 'bases', 'components').flatMap(pathOf),
    patchFiles: patches.flatMap(pathOf),
    inlinePatches: patches.map((item) => slice(source.text, item)),
  };
}

type ByFolder = ReadonlyMap<string, Kustomization>;

export const kustomizations: Query<Kustomizations> = defineQuery({
  compute(project) {
    const sources = project
      .paths()
      .filter((path) => KUSTOMIZATION_NAMES.some((name) => path.endsWith(`/${name}`)))
      .flatMap((path) => project.file(path) ?? []);
    const byFolder = new Map(sources.map((source) => [dirname(source.path), readKustomization(source)]));
    const patchFiles = new Set([...byFolder.values()].flatMap((each) => each.patchFiles));
    return { overlays: overlaysByFile(byFolder, project), patchFiles };
  },
});

function overlaysByFile(byFolder: ByFolder, project: Project): Map<string, Overlay[]> {
  const overlays = new Map<string, Overlay[]>();
  // The trail holds the kustomizations on the way down, so that a circle of includes ends.
  const visit = (own: Kustomization, outer: Overlay, trail: readonly Kustomization[]): void => {
    const overlay = combine(outer, own, byFolder, project);
    for (const path of own.includes) {
      const inner = byFolder.get(path);
      if (!inner) overlays.set(path, [...(overlays.get(path) ?? []), overlay]);
      else if (!trail.includes(inner)) visit(inner, overlay, [...trail, inner]);
    }
  };
  const included = new Set([...byFolder.values()].flatMap(({ includes }) => includes));
  for (const [folder, own] of byFolder) {
    if (included.has(folder)) continue;
    visit(own, { root: own.source.path, namespace: undefined, prefix: '', suffix: '', patches: [] }, [own]);
  }
  return overlays;
}

/** What a kustomization and those around it do together. The outermost namespace wins. */
function combine(outer: Overlay, own: Kustomization, byFolder: ByFolder, project: Project): Overlay {
  const setting = (key: string): string | undefined => textOf(child(own.root, key));
  // A component's patches apply to everything beside it.
  const components = own.includes
    .flatMap((path) => byFolder.get(path) ?? [])
    .filter(({ root }) => textOf(child(root, 'kind')) === 'Component');
  return {
    root: outer.root,
    namespace: outer.namespace ?? setting('namespace'),
    prefix: outer.prefix + (setting('namePrefix') ?? ''),
    suffix: (setting('nameSuffix') ?? '') + outer.suffix,
    patches: [...outer.patches, ...[own, ...components].flatMap((each) => patchTexts(each, project))],
  };
}

const patchTexts = ({ patchFiles, inlinePatches }: Kustomization, project: Project): string[] => [
  ...inlinePatches,
  ...patchFiles.flatMap((path) => project.file(path)?.text ?? []),
];
