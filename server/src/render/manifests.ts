import type { Rendering, Source } from '../core';
import type { Data } from './data/data';
import { withoutSecrets } from './data/secrets';
import { writeManifest } from './data/write';

/** What a rendered text was written from, with its secrets. */
export interface Built {
  readonly manifest: Data;
  /** All that the same run made. */
  readonly siblings: readonly Data[];
}

const builds = new WeakMap<Source, Built>();

/** The texts of all that one run of a tool makes. No Secret's value is in them. */
export function writeManifests(
  manifests: readonly Data[],
  path: string,
  labels: Pick<Rendering, 'name' | 'scope'>,
): Source[] {
  return manifests.map((manifest) => {
    const source = writeManifest(withoutSecrets(manifest), path, labels);
    builds.set(source, { manifest, siblings: manifests });
    return source;
  });
}

/** A Helm release that Kustomize has built is rendered from this, since its text hides some of its values. */
export const builtOf = (source: Source): Built | undefined => builds.get(source);
