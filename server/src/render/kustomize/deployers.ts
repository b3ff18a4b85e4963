import { dirname, join, relative } from 'pathe';
import { foldersAbove, type Project, type Source } from '../../core';
import { dataAt, itemsAt, listFrom, setAt, textAt, textLeaf, type Data } from '../data/data';
import { readAsYaml11 } from '../data/read';
import { kustomizationIn, leavesAt, settingsOf } from './kustomization';

/** A Flux `Kustomization` or an Argo CD `Application` that patches a kustomization before it builds it. */
export interface Deployer {
  readonly kustomization: Source;
  /** The kustomization's settings, with those of the deployer added. */
  readonly settings: Data | undefined;
}

/** The folder that a deployer builds, and what it says of that build. */
interface Request {
  readonly path: string;
  readonly changes: Data | undefined;
}

function requestsIn(manifest: Data): Request[] {
  const apiVersion = textAt(manifest, 'apiVersion') ?? '';
  const spec = dataAt(manifest, 'spec');
  if (apiVersion.startsWith('kustomize.toolkit.')) return [{ path: textAt(spec, 'path') ?? '', changes: spec }];
  if (!apiVersion.startsWith('argoproj.io/')) return [];
  return [dataAt(spec, 'source'), ...itemsAt(spec, 'sources')].map((source) => ({
    path: textAt(source, 'path') ?? '',
    changes: dataAt(source, 'kustomize'),
  }));
}

function patchingRequestsIn(source: Source): Request[] {
  const mayHaveOne = /kustomize\.toolkit\.|argoproj\.io/.test(source.text) && /patches:|components:/.test(source.text);
  if (!mayHaveOne || source.rendering || !/\.ya?ml$/.test(source.path)) return [];
  const { documents, problems } = readAsYaml11(source);
  const requests = problems.length > 0 ? [] : documents.flatMap(requestsIn);
  return requests.filter(
    ({ path, changes }) => path !== '' && (dataAt(changes, 'patches') ?? dataAt(changes, 'components')),
  );
}

export const holdsDeployer = (source: Source): boolean => patchingRequestsIn(source).length > 0;

/** Both tools edit the kustomization: they add to its lists, and replace its other settings. */
function edited(kustomization: Source, changes: Data): Data | undefined {
  const { from } = changes;
  // A component's path starts at the kustomization, and the build takes each path from the file that holds it.
  const folder = relative(dirname(from.source.path), dirname(kustomization.path));
  const components = leavesAt(changes, 'components').map((entry) => textLeaf(join(folder, entry.text), entry.from));
  const own = settingsOf(kustomization);
  const added = {
    patches: listFrom([...itemsAt(own, 'patches'), ...itemsAt(changes, 'patches')], from),
    components: listFrom([...itemsAt(own, 'components'), ...components], from),
    namespace: dataAt(changes, 'targetNamespace') ?? dataAt(changes, 'namespace'),
    namePrefix: dataAt(changes, 'namePrefix'),
    nameSuffix: dataAt(changes, 'nameSuffix'),
  };
  return Object.entries(added).reduce(
    (settings, [key, value]) => (value ? setAt(settings, [key], value) : settings),
    own,
  );
}

/** A path starts at the root of a repository, which we take for this one if a folder above the file has that path. */
export function deployersIn(source: Source, project: Project): Deployer[] {
  const roots = foldersAbove(source.path, project.root).toReversed();
  return patchingRequestsIn(source).flatMap(({ path, changes }) => {
    const kustomization = roots.map((root) => kustomizationIn(project, join(root, path, '.'))).find(Boolean);
    return kustomization && changes ? { kustomization, settings: edited(kustomization, changes) } : [];
  });
}
