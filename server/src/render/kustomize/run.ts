import type { Project, Rendered, Rendering } from '../../core';
import { byCodePoint, LIMITS } from '../../syntax';
import { mapLeaves, textAt, unknownLeaf, type Data, type Leaf } from '../data/data';
import { writeManifests } from '../manifests';
import { Report } from '../report';
import type { Deployer } from './deployers';
import { defaultSpecs } from './field-specs';
import { buildKustomization, START } from './gather';
import { addHash } from './generators';
import { isComponent } from './kustomization';
import { followRenames } from './references';
import { idOf, type Resource } from './resource';
import { TooLarge, type Build } from './state';
import { isLocal } from './transformers';

/** One run of Kustomize. */
export interface Run extends Deployer {
  /** The file that starts it. */
  readonly path: string;
  readonly labels: Pick<Rendering, 'name' | 'scope'>;
}

/** Nothing if the build is past its limit. */
export function render(project: Project, run: Run): Rendered | undefined {
  try {
    return runBuild(project, run);
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  }
}

function runBuild(project: Project, { kustomization, settings, path, labels }: Run): Rendered {
  // A component that nothing includes is meant for resources that are elsewhere, and a deployer may be as well.
  const isOpen = isComponent(settings) || path !== kustomization.path;
  const report = new Report(project, 'Kustomize stops.');
  const build: Build = {
    project,
    report,
    specs: defaultSpecs(),
    variables: new Set(),
    patchUse: new Map(),
    unseen: isOpen ? 'anything' : 'nothing',
    hasOwnSchema: false,
    budget: LIMITS.buildValues,
  };
  const resources = buildKustomization(build, kustomization, START, [], settings);
  resources.forEach(addHash);
  followRenames(resources, build.specs.nameReference);
  for (const [place, isApplied] of build.patchUse) {
    if (!isApplied) report.gap(place, 'dynamic', 'What this patch is for is not known here, so it is not checked.');
  }

  const kept = resources.filter((resource) => !isLocal(resource));
  const ordered = textAt(settings, 'sortOptions', 'order') === 'fifo' ? kept : inOrderOfKinds(kept);
  const manifests = ordered.map(({ data }) => finished(build, data));
  return report.result(writeManifests(manifests, path, labels));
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
