import { basename, dirname, join } from 'pathe';
import {
  anchor,
  controlPlanesAround,
  definedHere,
  defineRule,
  definitionsOf,
  fix,
  inFile,
  insert,
  isSlipFor,
  JOB_RIGHTS,
  manifestsGranting,
  mayShareMesh,
  quote,
  replace,
  rightsInWords,
  yamlOf,
  type Account,
  type ControlPlane,
  type Finding,
  type Fix,
  type Place,
  type Project,
  type Rule,
} from '../../../core';
import type { Right } from '../../../protocol';
import { child, get, stringOf, type StringValue } from '../../../syntax';
import { grantsIn, mayBeFor, NEEDED_RIGHTS, rightsLackedBy, subjectsOf, type Grant } from '../grants';
import type { PodSpec } from '../spec';

/** An AWX whose account would run jobs in another namespace than its own. */
interface Guest {
  readonly plane: ControlPlane;
  readonly account: Account;
  readonly namespace: string;
  readonly grants: readonly Grant[];
  /** Those of the grants that are for its account. */
  readonly own: readonly Grant[];
  readonly lacks: readonly Right[];
}

/** A group with a credential runs its pods as that credential's user. Nothing where no file ties the pod to a group. */
function runsAsAwx({ source }: PodSpec, planes: readonly ControlPlane[], project: Project): boolean | undefined {
  const holder = source.embedding?.node ?? source.path;
  const groups = project.all('instanceGroups').filter(({ podSpec }) => podSpec === holder);
  if (groups.length > 0) return groups.some(({ hasCredential }) => !hasCredential);
  const isDefaultGroup = source.embedding !== undefined && planes.some((plane) => plane.source.path === source.path);
  return isDefaultGroup ? true : undefined;
}

/** Nothing where the AWX may live in that namespace, since the operator gives it its rights there. */
function asGuest(plane: ControlPlane, namespace: string, grants: readonly Grant[]): Guest | undefined {
  if (plane.name === undefined || plane.namespace === undefined || plane.namespace === namespace) return undefined;
  const account = { name: plane.name, namespace: plane.namespace };
  const own = grants.filter((grant) => mayBeFor(grant, account));
  const lacks = rightsLackedBy(own);
  return lacks.length > 0 ? { plane, account, namespace, grants, own, lacks } : undefined;
}

/** A file of plain manifests takes more at its end. A JSON file, a template or a chart's values do not. */
function takesManifests({ source }: Place): boolean {
  const { documents } = yamlOf(source);
  const arePlain = documents.every(({ root, problems }) => problems.length === 0 && (!root || child(root, 'metadata')));
  return /\.ya?ml$/.test(source.path) && arePlain;
}

/** Beside the namespace's other manifests, the new ones are applied in the same way as those. */
function writeManifests(
  { plane, account, namespace, lacks }: Guest,
  neighbours: readonly Place[],
  project: Project,
): Fix[] {
  const rights = lacks.length === NEEDED_RIGHTS.length ? JOB_RIGHTS : lacks;
  const text = manifestsGranting(account, namespace, rights);
  const file = neighbours.map(inFile).find(takesManifests)?.source;
  if (file) {
    const addition = `${file.text.endsWith('\n') ? '' : '\n'}---\n${text}`;
    const edit = { ...insert(file.text.length, addition), source: file };
    return fix(`Add a Role and a RoleBinding to ${basename(file.path)}`, false, edit);
  }
  const name = `${account.name}-rights-in-${namespace}.yaml`;
  const path = join(dirname(plane.source.path), name);
  const isPlainName = basename(path) === name;
  if (!isPlainName || project.file(path)) return [];
  return [{ title: `Write a Role and a RoleBinding to ${name}`, safe: false, edits: [], create: { path, text } }];
}

type Explanation = Pick<Finding, 'related' | 'fixes'> & { readonly advice: string };

/** A binding that would do, but whose subject is nearly AWX's account. */
function wrongSubject({ grants, own, account, namespace, lacks }: Guest): Explanation | undefined {
  for (const grant of grants) {
    const { binding, rights, role } = grant;
    const wouldHelp = role !== undefined && lacks.some((right) => rights.includes(right));
    if (!wouldHelp || own.includes(grant) || binding.namespace !== namespace) continue;
    for (const subject of subjectsOf(grant)) {
      const name = get(subject, 'name');
      if (name?.type !== 'string' || stringOf(get(subject, 'kind')) !== 'ServiceAccount') continue;
      const home = get(subject, 'namespace');
      const homeName = stringOf(home) ?? namespace;
      const hasWrongHome = name.value === account.name;
      const hasWrongName = homeName === account.namespace && isSlipFor(name.value, account.name);
      if (!hasWrongHome && !hasWrongName) continue;
      const { source } = binding;
      const wrong = hasWrongName ? name : home;
      const right = hasWrongName ? account.name : account.namespace;
      return {
        advice: `The RoleBinding ${quote(binding.name ?? '')} names the account ${quote(name.value)} of the namespace ${quote(homeName)} instead.`,
        related: [{ source, at: anchor(wrong ?? name), message: 'The account that it names' }],
        fixes: fix(
          `Change the binding to ${quote(right)}`,
          false,
          wrong && { ...replace(anchor(wrong), right), source },
        ),
      };
    }
  }
  return undefined;
}

/** A binding in the job's namespace shows that the project means to give AWX its rights there. */
function tooFewRights({ own, namespace }: Guest): Explanation | undefined {
  const local = own.filter(({ binding }) => binding.namespace === namespace);
  const misnamed = local.find(({ meantRole }) => meantRole);
  if (misnamed?.meantRole) {
    const { binding, meantRole } = misnamed;
    const advice = `No file defines the role of the RoleBinding ${quote(binding.name ?? '')}. Did you mean ${quote(meantRole.name ?? '')}?`;
    return { advice, related: [definedHere(binding)] };
  }
  // A binding for the whole cluster is often for something else, unless it lets AWX create pods.
  const meant = own.filter((grant) => local.includes(grant) || grant.rights.some(({ verb }) => verb === 'create'));
  if (meant.length === 0) return undefined;
  return { advice: 'Add that to its role.', related: meant.map(({ role, binding }) => definedHere(role ?? binding)) };
}

function explain(
  guest: Guest,
  written: StringValue,
  isSurelyAwx: boolean,
  pod: PodSpec,
  project: Project,
): Finding | undefined {
  const { account, namespace, grants, lacks } = guest;
  const manifests = definitionsOf(project, 'namespaces', namespace).filter(({ source }) =>
    mayShareMesh(project, source.path, pod.source.path),
  );
  const bindings = grants.map(({ binding }) => binding).filter((binding) => binding.namespace === namespace);
  const writing = writeManifests(guest, [...bindings, ...manifests], project);
  const at = anchor(written);
  const who = `AWX's account ${quote(account.name)} of the namespace ${quote(account.namespace)}`;

  const cause = wrongSubject(guest) ?? tooFewRights(guest);
  if (cause) {
    const message = `${who} lacks ${rightsInWords(lacks)} in ${quote(namespace)}, so its jobs there fail. ${cause.advice}`;
    return { at, message, related: cause.related ?? [], fixes: [...(cause.fixes ?? []), ...writing] };
  }

  // A binding of no known namespace may be meant for another one, so it proves nothing either way.
  if (guest.own.some(({ binding }) => binding.kind === 'RoleBinding')) return undefined;
  // Someone else may run pods there, and is likely the user of the group's credential.
  const servesCredential = grants.some(({ binding, rights }) => binding.namespace === namespace && rights.length > 0);
  if (!isSurelyAwx && servesCredential) return undefined;
  const unless = isSurelyAwx
    ? 'the cluster has such a binding'
    : 'the cluster has such a binding or the group has a credential';
  const isProven = isSurelyAwx && manifests.length > 0;
  return {
    at,
    severity: isProven ? undefined : 'hint',
    message: `No file gives ${who} rights in ${quote(namespace)}. Unless ${unless}, it lacks ${rightsInWords(lacks)}, and no job can start. Add a Role and a RoleBinding.`,
    fixes: writing,
  };
}

const example = (resources: string): string => `
#- awx.yaml
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata: { name: awx, namespace: awx }
#- jobs.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: job-pods, namespace: jobs }
rules:
  - apiGroups: [""]
    resources: [${resources}]
    verbs: [create, get, list, watch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: awx, namespace: jobs }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: job-pods }
subjects:
  - { kind: ServiceAccount, name: awx, namespace: awx }
#- container-group.yml
metadata:
  namespace: jobs
`;

export const missingRights: Rule<PodSpec> = defineRule({
  id: 'pod/missing-rights',
  severity: 'warning',
  reason:
    "The operator lets AWX run pods only in its own namespace. In any other, AWX's account needs a Role for `pods`, `pods/attach` and `pods/log`. All the project's bindings for that account are summed. A group with a `credential` uses another account, and is not checked. Where the project has neither the Namespace nor a binding for AWX, it is a hint.",
  bad: example('pods, pods/log'),
  good: example('pods, pods/log, pods/attach'),
  *check(pod, project) {
    const written = get(pod.override, 'metadata', 'namespace');
    if (written?.type !== 'string' || get(pod.pod, 'metadata', 'namespace')?.type !== 'string') return;
    const planes = controlPlanesAround(project, pod.source);
    const isAtHome = planes.some(({ namespace }) => namespace === undefined || namespace === written.value);
    if (planes.length === 0 || isAtHome || written.value === '') return;
    const isAwx = runsAsAwx(pod, planes, project);
    if (isAwx === false) return;

    const grants = grantsIn(written.value, pod.source, project);
    const guests = planes.map((plane) => asGuest(plane, written.value, grants));
    // Of several, we cannot tell whose group this is.
    if (!guests.every((guest) => guest !== undefined)) return;
    const [nearest] = guests.toSorted((a, b) => a.lacks.length - b.lacks.length);
    const finding = nearest && explain(nearest, written, isAwx === true, pod, project);
    if (finding) yield finding;
  },
});
