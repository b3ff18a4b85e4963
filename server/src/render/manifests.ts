import type { Rendering, Source } from '../core';
import type { Data } from './data/data';
import { withoutSecrets } from './data/secrets';
import { writeManifest } from './data/write';

const builds = new WeakMap<Source, readonly Data[]>();

/** The texts of all that one run of a tool makes. No Secret's value is in them. */
export function writeManifests(
  manifests: readonly Data[],
  path: string,
  labels: Pick<Rendering, 'name' | 'scope'>,
): Source[] {
  const shown = manifests.map(withoutSecrets);
  const sources = shown.map((manifest) => writeManifest(manifest, path, labels));
  for (const source of sources) builds.set(source, shown);
  return sources;
}

/** All that was made together with a rendered manifest. A Helm release finds its ConfigMaps there. */
export const builtBeside = (source: Source): readonly Data[] | undefined => builds.get(source);
