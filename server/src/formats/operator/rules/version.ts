import { compareVersions } from 'compare-versions';
import { anchor, defineRule, quote, sitesOf, validatorFor, type Finding, type Rule, type Site } from '../../../core';
import { get } from '../../../syntax';
import { LAST_RELEASE } from '../images';
import type { OperatorFile, Resource } from '../model';
import { awx } from './examples';

const FIRST_WITH_MESH_INGRESS = '2.11.0';

const isBefore = (version: string, release: string): boolean => compareVersions(version, release) < 0;

/** A field that came after the last known release has the next number in the schemas. */
function whenAdded(since: string): string {
  return isBefore(LAST_RELEASE.operator, since)
    ? `after awx-operator ${LAST_RELEASE.operator}`
    : `with awx-operator ${since}`;
}

function judgeField({ kind }: Resource, { entry, schema }: Site, version: string | undefined): Finding | undefined {
  if (!entry) return undefined;
  const at = anchor(entry.key);
  const since = schema?.['x-since'];
  if (since && version && isBefore(version, since)) {
    const cause = `${quote(entry.name)} came ${whenAdded(since)}`;
    if (kind === 'AWX')
      return { at, message: `${cause}, so the cluster refuses it with ${version}. Upgrade, or remove it.` };
    return {
      at,
      severity: 'warning',
      message: `${cause}, so it has no effect with ${version}. Upgrade, or remove it.`,
    };
  }

  const until = schema?.['x-until'];
  if (!until || (version && isBefore(version, until))) return undefined;
  const cause = `awx-operator dropped ${quote(entry.name)} in ${until}`;
  if (version) return { at, message: `${cause}, so the cluster refuses it with ${version}. Remove it.` };
  const message = `${cause}, and from then on the cluster refuses it. Remove it, or name your "operatorVersion" in .meshwright.yml.`;
  return { at, severity: 'information', message };
}

function* judgeResource(resource: Resource, version: string | undefined): Generator<Finding> {
  const { kind, written, value } = resource;
  if (kind === 'AWXMeshIngress' && version && isBefore(version, FIRST_WITH_MESH_INGRESS)) {
    const message = `AWXMeshIngress came with awx-operator ${FIRST_WITH_MESH_INGRESS}, so the cluster knows no such kind with ${version}. Upgrade the operator.`;
    yield { at: anchor(get(value, 'kind') ?? value), message };
    return;
  }
  const { schema } = validatorFor(written.schema);
  for (const site of sitesOf({ value, schema, parent: undefined, entry: undefined })) {
    const finding = judgeField(resource, site, version);
    if (finding) yield finding;
  }
}

const example = (version: string): string =>
  `#- .meshwright.yml\noperatorVersion: "${version}"\n#- awx.yaml\n${awx('receptor_log_level: debug')}`;

export const unsupportedInVersion: Rule<OperatorFile> = defineRule({
  id: 'operator/unsupported-in-version',
  severity: 'error',
  reason:
    'Each release of awx-operator has its own fields. Name yours as `operatorVersion` in `.meshwright.yml`. Without that, the fields of all releases are accepted, and one that was dropped is information. A mesh ingress ignores a field that is too new, so there it is a warning.',
  bad: example('2.3.0'),
  good: example('2.19.1'),
  *check({ source, resources }, project) {
    const version = project.settings(source.path).operatorVersion;
    for (const resource of resources) {
      if (!resource.written.isAap) yield* judgeResource(resource, version);
    }
  },
});
