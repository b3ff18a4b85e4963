import { count, quote, type Related } from '../../core';
import type { PodFacts, PodTrial, Reference, Report } from '../../protocol';
import type { Files } from '../files';
import { finish, verbatim, type Draft } from '../report';
import { admissionCauses, isOwnRefusal } from './admission';
import { dataOf, placeOfField, type Written } from './fields';
import { judgeRights } from './rights';
import { schedulingCauses } from './scheduling';

export interface TriedPod extends Written {
  readonly subject: string;
  readonly trial: PodTrial;
  /** Why AWX cannot use the text, and launches its default pod. */
  readonly ignored: Related | undefined;
  /** Its pods go to the credential's cluster, as the credential's user. */
  readonly hasCredential?: boolean | undefined;
}

const KINDS: Record<Reference['resource'], string> = {
  serviceaccounts: 'service account',
  persistentvolumeclaims: 'claim',
  secrets: 'Secret',
  configmaps: 'ConfigMap',
};

const nameOf = ({ resource, name }: Reference): string => `${KINDS[resource]} ${quote(name)}`;
/** The kubelet only warns of one that is missing. */
const isPullSecret = ({ field }: Reference): boolean => field.includes('imagePullSecrets');

/** The health of a container group. What our own rights hide is "not checked", never fine. */
export function diagnosePod(tried: TriedPod, facts: PodFacts, locate: Files['locate']): Report {
  const { subject, trial, ignored, hasCredential } = tried;
  const { context, namespace, namespaceExists, dryRun, nodes } = facts;
  const spec = dataOf(dryRun.spec ?? dataOf(trial.pod).spec);
  const hasNoNamespace = namespaceExists === 'missing' || dryRun.status === 404;
  // The dry run also tells of the namespace and the service account.
  const references = facts.references.map((each): (typeof facts.references)[number] =>
    each.resource !== 'serviceaccounts' || each.exists !== 'denied'
      ? each
      : {
          ...each,
          exists:
            dryRun.status < 300
              ? { found: true }
              : dryRun.message.includes('error looking up service account')
                ? 'missing'
                : 'denied',
        },
  );
  const missing = hasNoNamespace ? [] : references.filter(({ exists }) => exists === 'missing');
  const absent = (id: string, what: string, field: string, effect: string): Draft => ({
    id,
    title: `The ${what} does not exist${id === 'namespace-missing' ? '' : ` in the namespace ${quote(namespace)}`}, so ${effect}.`,
    advice: ['Create it, or correct its name.'],
    places: placeOfField(tried, field, `The cluster has no ${what}`),
  });
  const rights = hasCredential
    ? {
        causes: [],
        notes: [],
        unchecked: "Rights: the group has a credential, whose user and cluster may be others than this context's.",
      }
    : judgeRights(facts, tried);
  // A cluster with no nodes just now may grow one.
  const isEmpty = typeof nodes !== 'string' && nodes.found.length === 0 && !spec.nodeSelector;
  const causes = [
    ...(ignored
      ? [
          {
            id: 'pod-spec-ignored',
            title: 'AWX ignores this whole pod spec. What follows is about its default pod.',
            places: [ignored],
          },
        ]
      : []),
    ...(hasNoNamespace
      ? [
          absent(
            'namespace-missing',
            `namespace ${quote(namespace)}`,
            'metadata.namespace',
            'every job ends in an error',
          ),
        ]
      : []),
    ...admissionCauses(facts, spec, tried),
    ...missing
      .filter((each) => !isPullSecret(each))
      .map((each) => absent('object-missing', nameOf(each), each.field, 'the pod never starts')),
    ...(typeof nodes === 'string' || isEmpty ? [] : schedulingCauses(spec, nodes.found, tried)),
    ...rights.causes,
  ];
  const unchecked = [
    isOwnRefusal(dryRun) && `The dry run: this login may not create pods in ${quote(namespace)}.`,
    isOwnRefusal(dryRun) && namespaceExists === 'denied' && 'The namespace: this login may not read it.',
    ...references
      .filter(({ exists }) => exists === 'denied')
      .map((each) => `The ${nameOf(each)}: this login may not read it.`),
    typeof nodes === 'string' && 'Scheduling: this login may not list nodes.',
    isEmpty && 'Scheduling: the cluster lists no nodes.',
    rights.unchecked,
  ].filter((text) => typeof text === 'string');
  const found = new Set(references.filter(({ exists }) => typeof exists !== 'string').map(nameOf));
  const notes = [
    `Tried as a dry run in the context ${quote(context)}, namespace ${quote(namespace)}${trial.namespace === undefined ? ', since the pod spec names none' : ''}. The image is the job's execution environment's, and was not pulled.`,
    dryRun.status < 300
      ? 'The cluster admits the pod.'
      : !isOwnRefusal(dryRun) && 'The cluster stops at its first refusal, so run this again once that is mended.',
    found.size > 0 && `Found: ${[...found].join(', ')}.`,
    ...missing
      .filter(isPullSecret)
      .map((each) => `The pull ${nameOf(each)} does not exist, so a private image cannot be pulled with it.`),
    ...dryRun.warnings.map((warning) => `The cluster warns: ${verbatim(warning)}`),
    ...rights.notes,
    ...unchecked.map((text) => `Not checked. ${text}`),
  ].filter((text) => typeof text === 'string');
  const verdict = causes.length > 0 ? 'fault' : unchecked.length > 0 ? 'unknown' : 'fine';
  const summary = {
    fault: 'its jobs would not run as written',
    unknown: `no fault found, ${count(unchecked.length, 'point')} not checked`,
    fine: 'its pod would start',
  }[verdict];
  return finish({ subject, verdict, summary, causes, notes }, locate);
}

/** The report on a pod spec that pasted characters have changed. No cluster is asked about a pod that nobody meant. */
export function diagnoseDamagedPod(subject: string, damaged: Related, locate: Files['locate']): Report {
  const cause: Draft = {
    id: 'pod-spec-damaged',
    title: `The pod spec is damaged, so it was not tried. ${damaged.message}`,
    advice: ['Type the character again, as a plain one.'],
    places: [{ ...damaged, message: 'The pasted character' }],
  };
  return finish({ subject, verdict: 'fault', summary: 'its jobs would not run as written', causes: [cause] }, locate);
}
