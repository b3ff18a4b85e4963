import { binding, role } from './manifests';

const rule = (resources: string[], verbs: string[], more = {}) => ({ apiGroups: [''], resources, verbs, ...more });

const PODS = rule(['pods'], ['create', 'get', 'list', 'watch', 'delete']);
const LOG = rule(['pods/log'], ['get']);
const ALL = [PODS, LOG, rule(['pods/attach'], ['create'])];
const ACCOUNT = { kind: 'ServiceAccount', name: 'tower', namespace: 'control' };

const granting = (rules: object[], subject: object = ACCOUNT, target = 'Role/job-pods') =>
  role('jobs/job-pods', rules) + binding('jobs/tower', target, subject);

/** Manifests for the namespace "jobs", each with whether they let the account control/tower run jobs there. */
export const GRANTS: [name: string, manifests: string, suffices: boolean][] = [
  ['all rights', granting(ALL), true],
  ['stars', granting([{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }]), true],
  ['a star before the slash', granting([PODS, LOG, rule(['*/attach'], ['create'])]), true],
  ['a star after the slash', granting([PODS, rule(['pods/*'], ['*'])]), false],
  ['pods alone', granting([rule(['pods'], ['*'])]), false],
  ['a misspelt resource', granting([PODS, LOG, rule(['pod/attach'], ['create'])]), false],
  ['the wrong verb', granting([PODS, LOG, rule(['pods/attach'], ['get'])]), false],
  ['another API group', granting([rule(['*'], ['*'], { apiGroups: ['apps'] })]), false],
  ['named pods only', granting([rule(['*'], ['*'], { resourceNames: ['one'] })]), false],
  ['the account as a user', granting(ALL, { kind: 'User', name: 'system:serviceaccount:control:tower' }), true],
  ["its namespace's group", granting(ALL, { kind: 'Group', name: 'system:serviceaccounts:control' }), true],
  ['an account in the wrong namespace', granting(ALL, { ...ACCOUNT, namespace: 'jobs' }), false],
  ['an account with no namespace', granting(ALL, { kind: 'ServiceAccount', name: 'tower' }), false],
  ['a misspelt account', granting(ALL, { ...ACCOUNT, name: 'towre' }), false],
  ['a misspelt role', granting(ALL, ACCOUNT, 'Role/job-pdos'), false],
  ['the built-in cluster-admin', binding('jobs/tower', 'ClusterRole/cluster-admin', ACCOUNT), true],
  ['the built-in view', binding('jobs/tower', 'ClusterRole/view', ACCOUNT), false],
  [
    'a Role and a ClusterRole together',
    granting([PODS]) +
      role('streams', ALL.slice(1), 'ClusterRole') +
      binding('jobs/more', 'ClusterRole/streams', ACCOUNT),
    true,
  ],
  [
    'a binding for the whole cluster',
    role('everywhere', ALL, 'ClusterRole') +
      binding('everywhere', 'ClusterRole/everywhere', ACCOUNT, 'ClusterRoleBinding'),
    true,
  ],
];
