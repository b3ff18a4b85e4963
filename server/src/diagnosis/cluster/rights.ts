import { groupBy, quote, series } from '../../core';
import type { PodFacts, Right } from '../../protocol';
import { toYaml } from '../../syntax';
import type { Draft } from '../report';
import { placeOfField, type Written } from './fields';

const RBAC = 'rbac.authorization.k8s.io';

const rulesFor = (rights: readonly Right[]): { apiGroups: string[]; resources: string[]; verbs: string[] }[] =>
  [...groupBy(rights, ({ resource }) => resource)].map(([resource, same]) => ({
    apiGroups: [''],
    resources: [resource],
    verbs: same.map(({ verb }) => verb),
  }));

const inWords = (rights: readonly Right[]): string =>
  series(
    rulesFor(rights).map(({ resources, verbs }) => `${resources.join()} (${verbs.join(', ')})`),
    'and',
  );

/** Named after the rights too, so that applying it never replaces a Role that grants others. */
function manifestsFor(
  account: { namespace: string; name: string },
  namespace: string,
  rights: readonly Right[],
): string {
  const parts = [...new Set(rights.map(({ resource }) => resource.replace(/.*\//, '')))];
  const metadata = { name: [account.namespace, account.name, ...parts].join('-'), namespace };
  const role = { apiVersion: `${RBAC}/v1`, kind: 'Role', metadata, rules: rulesFor(rights) };
  const subjects = [{ kind: 'ServiceAccount', name: account.name, namespace: account.namespace }];
  const binding = {
    ...{ apiVersion: `${RBAC}/v1`, kind: 'RoleBinding', metadata },
    subjects,
    roleRef: { apiGroup: RBAC, kind: 'Role', name: metadata.name },
  };
  return `${toYaml(role)}---\n${toYaml(binding)}`;
}

/** Whether AWX's own account may run pods there. `unchecked` says why that is not known. */
export function judgeRights(
  { accounts, namespace }: PodFacts,
  written: Written,
): { causes: Draft[]; notes: string[]; unchecked?: string } {
  if (accounts === 'denied')
    return { causes: [], notes: [], unchecked: "AWX's rights: this login may not list AWX resources." };
  if (accounts === 'missing' || accounts.found.length === 0)
    return {
      causes: [],
      notes: ["AWX's rights were not checked: this cluster has no AWX resource to take its account from."],
    };
  const judged = accounts.found.flatMap(({ lacks, ...account }) => {
    const user = `system:serviceaccount:${account.namespace}:${account.name}`;
    const isNeeded = ({ resource }: Right): boolean => resource !== 'secrets';
    return typeof lacks === 'string'
      ? []
      : [
          {
            account,
            user,
            needed: lacks.found.filter(isNeeded),
            optional: lacks.found.filter((each) => !isNeeded(each)),
          },
        ];
  });
  if (judged.length === 0)
    return { causes: [], notes: [], unchecked: "AWX's rights: this login may not ask what another account may do." };
  // Of several, we cannot tell whose group this is.
  const able = judged.filter(({ needed }) => needed.length === 0);
  const notes = [
    ...able.map(({ user }) => `${user} may run, attach to and read pods in ${quote(namespace)}.`),
    ...(able.length > 0 ? able : judged)
      .filter(({ optional }) => optional.length > 0)
      .map(
        ({ user, optional }) =>
          `${user} lacks ${inWords(optional)} there, which it needs only for an execution environment with a registry credential.`,
      ),
  ];
  const causes = (able.length > 0 ? [] : judged).map(({ account, user, needed }): Draft => ({
    id: 'missing-rights',
    title: `AWX's account ${user} lacks rights in the namespace ${quote(namespace)}.`,
    evidence: [`It lacks ${inWords(needed)}.`],
    advice: ['Apply this Role and RoleBinding. If the group has a credential, its user needs these rights instead.'],
    places: placeOfField(written, 'metadata.namespace', `AWX lacks ${inWords(needed)} here`),
    manifest: manifestsFor(account, namespace, needed),
  }));
  return { causes, notes };
}
