import {
  isNeededByEachJob,
  isSlipFor,
  JOB_RIGHTS,
  mayShareNamespace,
  objectsAround,
  type Account,
  type ClusterObject,
  type Project,
  type Source,
} from '../../core';
import type { Right } from '../../protocol';
import { get, listOf, stringOf, type Value } from '../../syntax';

export const NEEDED_RIGHTS: readonly Right[] = JOB_RIGHTS.filter(isNeededByEachJob);

/** A binding that may apply in a job's namespace. */
export interface Grant {
  readonly binding: ClusterObject;
  /** Those of the needed rights that it may give. What the files do not show is taken to give all. */
  readonly rights: readonly Right[];
  /** Its role. It is absent where no file defines that. */
  readonly role: ClusterObject | undefined;
  /** The role that it nearly names. */
  readonly meantRole?: ClusterObject | undefined;
}

/** Whether a list of a Role's rule may have one of some words. */
function mayList(list: Value | undefined, words: readonly string[]): boolean {
  if (list?.type === 'unknown') return true;
  return listOf(list).some((item) => item.type === 'unknown' || words.includes(stringOf(item) ?? '?'));
}

function mayAllow(rule: Value, { resource, verb }: Right): boolean {
  if (rule.type === 'unknown') return true;
  // A job's pod has a name that nobody knows beforehand.
  if (listOf(get(rule, 'resourceNames')).length > 0) return false;
  // A star stands for all resources or for the part before the slash. "pods/*" means nothing.
  const [, subresource] = resource.split('/');
  const resources = subresource ? [resource, '*', `*/${subresource}`] : [resource, '*'];
  const isCoreGroup = mayList(get(rule, 'apiGroups'), ['', '*']) || hasEmptyItem(get(rule, 'apiGroups'));
  return isCoreGroup && mayList(get(rule, 'resources'), resources) && mayList(get(rule, 'verbs'), [verb, '*']);
}

/** The API server reads a null among strings as the empty string. */
const hasEmptyItem = (list: Value | undefined): boolean => listOf(list).some(({ type }) => type === 'null');

function rightsOfRole({ value }: ClusterObject): readonly Right[] {
  const rules = get(value, 'rules');
  const isHidden = value.type === 'unknown' || rules?.type === 'unknown' || get(value, 'aggregationRule') !== undefined;
  if (isHidden) return NEEDED_RIGHTS;
  return NEEDED_RIGHTS.filter((right) => listOf(rules).some((rule) => mayAllow(rule, right)));
}

/** Of the roles that every cluster has, this is the usual one that does not let AWX run jobs. */
const RIGHTS_OF_VIEW = NEEDED_RIGHTS.filter(({ verb }) => ['get', 'list', 'watch'].includes(verb));

function grantOf(binding: ClusterObject, roles: readonly ClusterObject[]): Grant {
  const kind = stringOf(get(binding.value, 'roleRef', 'kind'));
  const name = stringOf(get(binding.value, 'roleRef', 'name'));
  if (name === undefined) return { binding, role: undefined, rights: NEEDED_RIGHTS };
  const ofKind = roles.filter((role) => role.kind === kind);
  const named = ofKind.filter((role) => role.name === name);
  if (named.length > 0) return { binding, role: named[0], rights: named.flatMap(rightsOfRole) };
  if (kind === 'ClusterRole' && name === 'view') return { binding, role: undefined, rights: RIGHTS_OF_VIEW };
  const meantRole = ofKind.find((role) => isSlipFor(name, role.name ?? ''));
  return { binding, role: undefined, meantRole, rights: meantRole ? [] : NEEDED_RIGHTS };
}

/** All that the project's bindings may give to anyone in a namespace. */
export function grantsIn(namespace: string, source: Source, project: Project): Grant[] {
  const isThere = (object: ClusterObject): boolean => mayShareNamespace(object.namespace, namespace);
  const roles = [
    ...objectsAround(project, source, 'Role').filter(isThere),
    ...objectsAround(project, source, 'ClusterRole'),
  ];
  const bindings = [
    ...objectsAround(project, source, 'RoleBinding').filter(isThere),
    ...objectsAround(project, source, 'ClusterRoleBinding'),
  ];
  return bindings.map((binding) => grantOf(binding, roles));
}

export const subjectsOf = ({ binding }: Grant): readonly Value[] => listOf(get(binding.value, 'subjects'));

function mayBeAccount(subject: Value, binding: ClusterObject, { namespace, name }: Account): boolean {
  const kind = stringOf(get(subject, 'kind'));
  const written = stringOf(get(subject, 'name'));
  if (kind === undefined || written === undefined) return true;
  if (kind === 'User') return written === `system:serviceaccount:${namespace}:${name}`;
  if (kind === 'Group') {
    return ['system:serviceaccounts', `system:serviceaccounts:${namespace}`, 'system:authenticated'].includes(written);
  }
  // An account with no namespace is one of the binding's own.
  const own = get(subject, 'namespace');
  return written === name && mayShareNamespace(own ? stringOf(own) : binding.namespace, namespace);
}

export function mayBeFor(grant: Grant, account: Account): boolean {
  const { binding } = grant;
  // Any chart has bindings that we cannot read. Only one whose text has the account's name is likely to be for it.
  if (binding.value.type === 'unknown') return binding.source.text.includes(account.name);
  if (get(binding.value, 'subjects')?.type === 'unknown') return true;
  return subjectsOf(grant).some((subject) => mayBeAccount(subject, binding, account));
}

export function rightsLackedBy(grants: readonly Grant[]): Right[] {
  return NEEDED_RIGHTS.filter((right) => !grants.some(({ rights }) => rights.includes(right)));
}
