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
import { podAsMeant, type WrongKey } from '../layout-mistakes';
import type { Override, PodFile } from '../model';
import { podSpec, REFUSAL, REJECTED, type PodSpec } from '../spec';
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
    for (const mistake of overrides.flatMap(({ mistakes }) => mistakes)) {
      if (mistake.type !== 'dash' || !mistake.second.node) continue;
      const { site, first, second } = mistake;
      const { start } = itemSpan(source.text, mistake.second.node);
      const removal = source.text[start] === '-' ? { at: span(start, start + 1), text: ' ' } : undefined;
      const lacking = site.schema?.items?.required?.find((name) =>
        [first, second].some((half) => !entriesOf(half).some((entry) => entry.name === name)),
      );
      yield {
        at: span(start, anchor(second).end),
        message: `This dash starts a second item of ${quote(site.entry?.name ?? '')}, which leaves one with no ${quote(lacking ?? 'name')}, so ${REJECTED}. Remove the dash.`,
        fixes: fix('Remove the dash', true, removal),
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
  *check({ overrides }, project) {
    for (const override of overrides) {
      for (const mistake of override.mistakes) {
        if (mistake.type === 'key') yield explainKey(mistake, breaksPod(mistake, override, rules, project));
      }
    }
  },
});

/** To weigh one mistake runs all the rules twice, so a file with very many gets only warnings. */
const MAX_WEIGHED_MISTAKES = 20;

function breaksPod(
  mistake: WrongKey,
  { actual, mistakes, meant }: Override,
  rules: readonly Rule<PodSpec>[],
  project: Project,
): boolean {
  if (mistakes.length > MAX_WEIGHED_MISTAKES) return false;
  const countErrors = (pod: PodSpec): number =>
    rules.flatMap((rule) =>
      [...rule.check(pod, project)].filter(({ severity }) => (severity ?? rule.severity) === 'error'),
    ).length;
  const dropped: WrongKey = { ...mistake, meant: undefined, rightPlace: undefined };
  const withKeyDropped = mistakes.map((each) => (each === mistake ? dropped : each));
  const podWithoutKey = podSpec(actual.source, actual.override, podAsMeant(actual.pod, withKeyDropped));
  return countErrors(podWithoutKey) > countErrors(meant);
}

function explainKey(mistake: WrongKey, isFatal: boolean): Finding {
  const { fault, meant, rightPlace } = mistake;
  const advice = rightPlace && `It belongs ${rightPlace.description}.`;
  return {
    ...explainUnknownKey({ ...fault, meant }, consequenceOfDropping(mistake, isFatal), advice),
    severity: isFatal ? 'error' : undefined,
  };
}

function consequenceOfDropping({ fault: { site } }: WrongKey, isFatal: boolean): string {
  if (isFatal) return `it is dropped and ${REJECTED}`;
  const isOnlySourceOfVolume =
    site.parent?.entry?.name === 'volumes' && site.value.type === 'map' && site.value.entries.size <= 2;
  if (isOnlySourceOfVolume) return 'it is dropped, and the volume becomes an empty folder';
  return 'it is dropped and has no effect';
}
