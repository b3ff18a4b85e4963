import { isNeededByEachJob, manifestsGranting, quote, rightsInWords } from '../../core';
import type { PodFacts } from '../../protocol';
import type { Draft } from '../report';
import { placeOfField, type Written } from './fields';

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
    return typeof lacks === 'string'
      ? []
      : [
          {
            account,
            user,
            needed: lacks.found.filter(isNeededByEachJob),
            optional: lacks.found.filter((each) => !isNeededByEachJob(each)),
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
          `${user} lacks ${rightsInWords(optional)} there, which it needs only for an execution environment with a registry credential.`,
      ),
  ];
  const causes = (able.length > 0 ? [] : judged).map(({ account, user, needed }): Draft => ({
    id: 'missing-rights',
    title: `AWX's account ${user} lacks rights in the namespace ${quote(namespace)}.`,
    evidence: [`It lacks ${rightsInWords(needed)}.`],
    advice: ['Apply this Role and RoleBinding. If the group has a credential, its user needs these rights instead.'],
    places: placeOfField(written, 'metadata.namespace', `AWX lacks ${rightsInWords(needed)} here`),
    manifest: manifestsGranting(account, namespace, needed),
  }));
  return { causes, notes };
}
