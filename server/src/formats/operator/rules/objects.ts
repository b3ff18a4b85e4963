import { dirname } from 'pathe';
import {
  changeTo,
  closeness,
  controlPlanesAround,
  definedHere,
  defineRule,
  explainHash,
  explainSlip,
  isWithin,
  mayShareNamespace,
  objectsAround,
  objectsNamedBy,
  quote,
  series,
  type ClusterObject,
  type Finding,
  type Project,
  type Rule,
} from '../../../core';
import { nameOfResource, namespaceOf } from '../fields';
import type { OperatorFile, Resource } from '../model';
import { isMadeByOperator, needsOf, type Need } from '../needs';
import { awx, secret } from './examples';

/** The objects that may be the one that a resource needs. One that lies nearer to another AWX is taken to be that one's. */
function candidatesFor(resource: Resource, need: Need, project: Project): ClusterObject[] {
  const { source } = resource;
  const namespace = namespaceOf(resource);
  const objects = objectsAround(project, source, need.kind).filter((each) =>
    mayShareNamespace(each.namespace, namespace),
  );
  if (resource.kind !== 'AWX') return objects;
  const planes = controlPlanesAround(project, source).filter((each) => mayShareNamespace(each.namespace, namespace));
  const isAnothers = (object: ClusterObject): boolean =>
    planes.some((plane) => closeness(plane.source, object.source) > closeness(source, object.source));
  // A file that the build leaves out may be applied by hand, but there is no sign of that unless a field names it.
  const isLeftOut = (object: ClusterObject): boolean =>
    need.isImplied === true && source.rendering?.kind === 'manifest' && !object.source.rendering;
  return objects.filter((object) => !isAnothers(object) && !isLeftOut(object));
}

/** Kustomize renames the resource and the object alike, and does not know that the one names the other. */
function explainAffix(resource: Resource, need: Need, objects: readonly ClusterObject[]): Finding | undefined {
  const own = nameOfResource(resource) ?? '';
  const hasAffixes = ({ name = '', source }: ClusterObject): boolean => {
    const start = name.indexOf(need.name);
    if (start < 0 || source.path !== resource.source.path) return false;
    const prefix = name.slice(0, start);
    const suffix = name.slice(start + need.name.length);
    return own.length > prefix.length + suffix.length && own.startsWith(prefix) && own.endsWith(suffix);
  };
  const renamed = objects.find(hasAffixes);
  if (renamed?.name === undefined) return undefined;
  return {
    at: need.at,
    message: `The ${need.kind} is named ${quote(renamed.name)}, not ${quote(need.name)}, so ${need.ifMissing}. Kustomize's "namePrefix" and "nameSuffix" do not change this field.`,
    related: [definedHere(renamed)],
    fixes: changeTo(need.at, renamed.name),
  };
}

function explainAbsence(resource: Resource, need: Need, objects: readonly ClusterObject[]): Finding | undefined {
  const hash = explainHash(need, objects, need.ifMissing);
  if (hash || need.isImplied) return hash;
  const affix = explainAffix(resource, need, objects);
  if (affix || isMadeByOperator(resource, need)) return affix;
  return explainSlip(need, objects, need.ifMissing);
}

/** A need may stand in a string that holds YAML, and a finding's place is in the resource's own text. */
function inResource({ source }: Need, finding: Finding): Finding {
  const fixes = (finding.fixes ?? []).map((fix) => ({ ...fix, edits: fix.edits.map((edit) => ({ ...edit, source })) }));
  return { ...finding, at: source.embedding?.toHost(finding.at) ?? finding.at, fixes };
}

const withPassword = (name: string, key: string): string =>
  `${awx('admin_password_secret: first-login')}---\n${secret(name, key)}`;

const nearName = defineRule<OperatorFile>({
  id: 'operator/near-object-name',
  severity: 'warning',
  reason:
    'No file defines the Secret, ConfigMap or claim that the resource names, but one in its namespace has nearly that name: it is a typing slip away, or Kustomize gave it a hash, a prefix or a suffix. A name that is merely absent may exist in the cluster, and is not reported. For some Secrets the operator makes up a replacement, and nothing tells you.',
  bad: withPassword('first-logon', 'password'),
  good: withPassword('first-login', 'password'),
  *check({ resources }, project) {
    for (const resource of resources) {
      for (const need of needsOf(resource)) {
        const objects = candidatesFor(resource, need, project);
        if (objectsNamedBy(need, objects).length > 0) continue;
        const finding = explainAbsence(resource, need, objects);
        if (finding) yield inResource(need, finding);
      }
    }
  },
});

/** With no namespace to go by, an object in a folder of its own may well be another application's. */
function isSurelyMeant(resource: Resource, object: ClusterObject): boolean {
  if (object.namespace !== undefined && object.namespace === namespaceOf(resource)) return true;
  return isWithin(dirname(resource.source.path), object.source.path);
}

function explainKeys(need: Need, object: ClusterObject, missing: readonly string[]): Finding {
  const keys = `${missing.length === 1 ? 'key' : 'keys'} ${series(missing.map(quote), 'or')}`;
  const present = series((object.keys ?? []).map(quote), 'and');
  const subject = `The ${need.kind} ${quote(need.name)}${need.isImplied ? ', which the operator finds by its name,' : ''}`;
  return {
    at: need.at,
    message: `${subject} has no ${keys}, so ${need.ifKeyMissing}. It has ${present}. Rename or add a key.`,
    related: [definedHere(object)],
  };
}

const missingKey = defineRule<OperatorFile>({
  id: 'operator/missing-secret-key',
  severity: 'error',
  reason:
    'The operator reads fixed keys from each Secret: `password` for the admin, `bundle-ca.crt` for the authorities, and so on. The project defines this Secret without such a key. The keys of a `SealedSecret` and of an `ExternalSecret` count too.',
  bad: withPassword('first-login', 'admin_password'),
  good: withPassword('first-login', 'password'),
  *check({ resources }, project) {
    for (const resource of resources) {
      for (const need of needsOf(resource)) {
        if (need.keys.length === 0) continue;
        const objects = objectsNamedBy(need, candidatesFor(resource, need, project));
        const object = objects.find((each) => isSurelyMeant(resource, each));
        // Of several manifests for one name, any one may be the one that is applied.
        const missing = need.keys.filter((key) => objects.every(({ keys }) => keys && !keys.includes(key)));
        if (object && missing.length > 0) yield explainKeys(need, object, missing);
      }
    }
  },
});

export const objectRules: readonly Rule<OperatorFile>[] = [nearName, missingKey];
