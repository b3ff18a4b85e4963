import {
  anchor,
  defineRule,
  explainUnknownKey,
  fix,
  itemSpan,
  quote,
  typeName,
  type Finding,
  type Project,
  type Rule,
} from '../../../core';
import { entriesOf, span } from '../../../syntax';
import { REFUSAL, type Override, type PodFile } from '../model';
import { mend, type Slip } from '../slips';
import { podSpec, REJECTED, type PodSpec } from '../spec';
import { withSpec, withWorker } from './examples';

export const notAMapping: Rule<PodFile> = defineRule({
  id: 'pod/not-a-mapping',
  severity: 'error',
  reason: 'AWX uses a pod spec only if it parses to a mapping. Anything else is ignored, with no message anywhere.',
  bad: '# meshwright: kind pod\n- spec:\n    serviceAccountName: jobs\n',
  good: '# meshwright: kind pod\nspec:\n  serviceAccountName: jobs\n',
  check: ({ nonMappings }) =>
    nonMappings.map((value) => ({
      at: anchor(value),
      message: `This pod spec is ${typeName(value)}, not a mapping with "metadata" or "spec". ${REFUSAL}`,
    })),
});

export const strayDash: Rule<PodFile> = defineRule({
  id: 'pod/stray-dash',
  severity: 'error',
  reason:
    'A dash starts a new list item. One too many splits a container, mount or volume in two, and one half lacks its name.',
  bad: withSpec('containers:\n  - image: quay.io/ansible/awx-ee\n  - name: worker'),
  good: withSpec('containers:\n  - image: quay.io/ansible/awx-ee\n    name: worker'),
  *check({ source, overrides }) {
    for (const slip of overrides.flatMap(({ slips }) => slips)) {
      if (slip.type !== 'dash' || !slip.second.node) continue;
      const { site, first, second } = slip;
      const { start } = itemSpan(source.text, slip.second.node);
      const lacking = site.schema?.items?.required?.find((name) =>
        [first, second].some((half) => !entriesOf(half).some((entry) => entry.name === name)),
      );
      yield {
        at: span(start, anchor(second).end),
        message: `This dash starts a second item of ${quote(site.entry?.name ?? '')}, which leaves one with no ${quote(lacking ?? 'name')}, so ${REJECTED}. Remove the dash.`,
        fixes: fix(
          'Remove the dash',
          true,
          source.text[start] === '-' ? { at: span(start, start + 1), text: ' ' } : undefined,
        ),
      };
    }
  },
});

/** `rules` are those that judge a pod: a dropped key is an error where they would refuse the pod without it. */
export const unknownKey = (rules: readonly Rule<PodSpec>[]): Rule<PodFile> => ({
  id: 'pod/unknown-key',
  severity: 'warning',
  reason:
    'Nothing checks the keys of a pod spec. One that is misspelt, in the wrong letter case or at the wrong level is dropped without a word, and a volume that loses its source this way becomes an empty folder. It is an error where the pod is invalid without it.',
  bad: withWorker('nodeSelector:\n  example.com/zone: dmz'),
  good: withWorker('imagePullPolicy: Always', 'nodeSelector:\n  example.com/zone: dmz'),
  check: ({ overrides }, project) =>
    overrides.flatMap((override) =>
      override.slips.flatMap((slip) =>
        slip.type === 'key' ? [explainKey(slip, breaksPod(slip, override, rules, project))] : [],
      ),
    ),
});

const MAX_WEIGHED_SLIPS = 20;

function breaksPod(
  slip: Slip,
  { actual, slips, meant }: Override,
  rules: readonly Rule<PodSpec>[],
  project: Project,
): boolean {
  if (slips.length > MAX_WEIGHED_SLIPS) return false;
  const errorsOf = (pod: PodSpec): number =>
    rules.flatMap((rule) =>
      [...rule.check(pod, project)].filter(({ severity }) => (severity ?? rule.severity) === 'error'),
    ).length;
  const dropped = slips.map((each) =>
    each === slip && each.type === 'key' ? { ...each, meant: undefined, home: undefined } : each,
  );
  return errorsOf(podSpec(actual.source, actual.override, mend(actual.pod, dropped))) > errorsOf(meant);
}

function explainKey({ fault, meant, home }: Extract<Slip, { type: 'key' }>, isFatal: boolean): Finding {
  const isSource =
    fault.site.parent?.entry?.name === 'volumes' &&
    fault.site.value.type === 'map' &&
    fault.site.value.entries.size <= 2;
  const effect = isFatal
    ? `it is dropped and ${REJECTED}`
    : isSource
      ? 'it is dropped, and the volume becomes an empty folder'
      : 'it is dropped and has no effect';
  return {
    ...explainUnknownKey({ ...fault, meant }, effect, home && `It belongs ${home.name}.`),
    severity: isFatal ? 'error' : undefined,
  };
}
