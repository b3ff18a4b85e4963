import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const KUBERNETES =
  "The Pod schema's structure and descriptions come from the Kubernetes API, by The Kubernetes Authors, under the Apache License 2.0. Its text stands below, under @kubernetes/client-node.";

function noticeOf(folder: string): string {
  const manifest = readFileSync(join(folder, 'package.json'), 'utf8');
  const { name, version, license } = JSON.parse(manifest) as Record<string, string>;
  const texts = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** The licence of each package that has code in these bundles. */
export function notices(bundles: readonly Metafile[]): string {
  const inputs = bundles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.entries(output.inputs).filter(([, { bytesInOutput }]) => bytesInOutput > 0));
  const folders = new Set(inputs.flatMap(([path]) => PACKAGE_FOLDER.exec(path) ?? []));
  const parts = [`Meshwright contains the following software.\n\n${KUBERNETES}`, ...[...folders].sort().map(noticeOf)];
  return `${parts.join(`\n\n${'='.repeat(80)}\n\n`)}\n`;
}
