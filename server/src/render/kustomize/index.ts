import { dirname, relative } from 'pathe';
import { NOT_RENDERED, type Project, type Rendered, type Source } from '../../core';
import { byCodePoint, firstContentLine, LIMITS } from '../../syntax';
import { mapLeaves, textAt, unknownLeaf, type Data, type Leaf } from '../data/data';
import { writeManifests } from '../manifests';
import { Report } from '../report';
import { defaultSpecs } from './field-specs';
import { buildKustomization, START } from './gather';
import { addHash } from './generators';
import { isComponent, isOverlay, ourFilesBelow, settingsOf } from './kustomization';
import { followRenames } from './references';
import { idOf, type Resource } from './resource';
import { TooLarge, type Build } from './state';
import { isLocal } from './transformers';

export { inlinePatchesOf, inputsOf, isKustomization, KUSTOMIZATION_NAMES } from './kustomization';
export { KUSTOMIZE_RULES } from './rules';

/** What `kustomize build` makes of a kustomization. One that leads to nothing of ours is not built. */
export function renderKustomization(source: Source, project: Project): Rendered {
  const ourFiles = ourFilesBelow(project, source.path);
  if (ourFiles.length === 0) return NOT_RENDERED;
  try {
    return render(source, project);
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    const consumed = [source.path, ...ourFiles];
    const reason = 'Its Kustomize build is past a size limit, so it is not checked.';
    const gaps = consumed
      .flatMap((path) => project.file(path) ?? [])
      .map(
        (file) => ({ source: file, at: firstContentLine(file.text), cause: 'limit', reason, hidesMesh: true }) as const,
      );
    return { ...NOT_RENDERED, consumed, gaps };
  }
}

function render(source: Source, project: Project): Rendered {
  const settings = settingsOf(source);
  const report = new Report(project, 'Kustomize stops.');
  const build: Build = {
    project,
    report,
    specs: defaultSpecs(),
    variables: new Set(),
    patchUse: new Map(),
    // A component that nothing includes is meant for resources that are elsewhere.
    unseen: isComponent(settings) ? 'anything' : 'nothing',
    hasOwnSchema: false,
    budget: LIMITS.buildValues,
  };
  const resources = buildKustomization(build, source, START);
  resources.forEach(addHash);
  followRenames(resources, build.specs.nameReference);
  for (const [place, isApplied] of build.patchUse) {
    if (!isApplied) report.gap(place, 'dynamic', 'What this patch is for is not known here, so it is not checked.');
  }

  const kept = resources.filter((resource) => !isLocal(resource));
  const ordered = textAt(settings, 'sortOptions', 'order') === 'fifo' ? kept : inOrderOfKinds(kept);
  const folder = dirname(source.path);
  const labels = isOverlay(project, source.path)
    ? { name: relative(project.root, folder) || undefined, scope: folder }
    : { name: undefined, scope: undefined };
  const manifests = ordered.map(({ data }) => finished(build, data));
  return report.result(writeManifests(manifests, source.path, labels));
}

function finished({ project, variables }: Build, data: Data): Data {
  const isLeftOpen = ({ text, isFile, from }: Leaf): boolean => {
    // A receptor configuration is checked as the file that it is. In a ConfigMap too, it would be a second node.
    if (isFile) return project.documents(from.source.path).some(({ format }) => format.kind === 'receptor');
    return text.includes('$(') && [...variables].some((name) => text.includes(`$(${name})`));
  };
  const mayHaveSuch = variables.size > 0 || textAt(data, 'kind') === 'ConfigMap';
  return mayHaveSuch ? mapLeaves(data, (leaf) => (isLeftOpen(leaf) ? unknownLeaf(leaf.from) : leaf)) : data;
}

/** Kustomize puts first what other resources depend on. `*` stands for every other kind. */
const ORDER = `Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy Role
  ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass
  PersistentVolume PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget *
  MutatingWebhookConfiguration ValidatingWebhookConfiguration`.split(/\s+/);

function inOrderOfKinds(resources: readonly Resource[]): Resource[] {
  const ranked = resources.map((resource) => {
    const { group, version, kind, name } = idOf(resource.data);
    const namespace = textAt(resource.data, 'metadata', 'namespace');
    const rank = ORDER.indexOf(ORDER.includes(kind) ? kind : '*');
    return { resource, rank, key: `${group || '~'}_${version}_${kind} ${namespace ?? '~'}|${name}` };
  });
  return ranked.sort((a, b) => a.rank - b.rank || byCodePoint(a.key, b.key)).map(({ resource }) => resource);
}
