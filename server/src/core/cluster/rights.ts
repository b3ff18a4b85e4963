import type { Right } from '../../protocol';
import { toYaml } from '../../syntax';
import { groupBy } from '../lists';
import { series } from '../words';

/** What AWX does in a job's namespace. All these resources are in the core API group. */
export const JOB_RIGHTS: readonly Right[] = Object.entries({
  pods: ['create', 'get', 'list', 'watch', 'delete'],
  'pods/attach': ['create'],
  'pods/log': ['get'],
  secrets: ['get', 'create', 'delete'],
}).flatMap(([resource, verbs]) => verbs.map((verb) => ({ resource, verb })));

/** AWX makes a Secret only for an execution environment that has a registry credential. */
export const isNeededByEachJob = ({ resource }: Right): boolean => resource !== 'secrets';

export interface Account {
  readonly namespace: string;
  readonly name: string;
}

const RBAC = 'rbac.authorization.k8s.io';

const rulesFor = (rights: readonly Right[]): { apiGroups: string[]; resources: string[]; verbs: string[] }[] =>
  [...groupBy(rights, ({ resource }) => resource)].map(([resource, same]) => ({
    apiGroups: [''],
    resources: [resource],
    verbs: same.map(({ verb }) => verb),
  }));

export function rightsInWords(rights: readonly Right[]): string {
  const parts = rulesFor(rights).map(({ resources, verbs }) => `${resources.join()} (${verbs.join(', ')})`);
  return series(parts, 'and');
}

/** A Role and its RoleBinding. They are named after the rights too, so that they never replace a Role that grants others. */
export function manifestsGranting(account: Account, namespace: string, rights: readonly Right[]): string {
  const parts = [...new Set(rights.map(({ resource }) => resource.replace(/.*\//, '')))];
  const metadata = { name: [account.namespace, account.name, ...parts].join('-'), namespace };
  const role = { apiVersion: `${RBAC}/v1`, kind: 'Role', metadata, rules: rulesFor(rights) };
  const binding = {
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    metadata,
    subjects: [{ kind: 'ServiceAccount', name: account.name, namespace: account.namespace }],
    roleRef: { apiGroup: RBAC, kind: 'Role', name: metadata.name },
  };
  return `${toYaml(role)}---\n${toYaml(binding)}`;
}
