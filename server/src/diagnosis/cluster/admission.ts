import type { PodFacts } from '../../protocol';
import { verbatim, type Draft } from '../report';
import { dataList, dataOf, placeOfField, type Data, type Written } from './fields';

/** The dry run says nothing of the pod where it is our own login that may not create one. */
export const isOwnRefusal = ({ status, message }: PodFacts['dryRun']): boolean =>
  status === 403 && /User ".*" cannot create resource "pods"/.test(message);

/** One line of a refusal, and the field that it is about. */
type Point = readonly [field: string, message: string];

function indexOf(spec: Data, list: string, name: string | undefined): string | undefined {
  const index = dataList(spec[list]).findIndex((item) => item.name === name);
  return index < 0 ? undefined : `spec.${list}[${index}]`;
}

function securityPoint(violation: string, spec: Data): Point {
  const [, kind, name] = /\b(container|volume)s? "([^"]+)"/.exec(violation) ?? [];
  const setting =
    /securityContext\.\w+/.exec(violation)?.[0] ?? (violation.startsWith('hostPort') ? 'ports' : 'securityContext');
  const container = indexOf(spec, 'containers', name) ?? indexOf(spec, 'initContainers', name);
  const field = kind === 'volume' ? indexOf(spec, 'volumes', name) : container && `${container}.${setting}`;
  return [field ?? `spec.${/\bhost(?:Network|PID|IPC)\b/.exec(violation)?.[0] ?? setting}`, violation];
}

/** The first container that sets a resource, or else the first of all. */
function resourceField(spec: Data, side: string, resource: string): string {
  const index = dataList(spec.containers).findIndex(
    ({ resources }) => dataOf(dataOf(resources)[side])[resource] !== undefined,
  );
  return `spec.containers[${Math.max(0, index)}].resources.${side}[${resource}]`;
}

function classify(
  { message, causes }: PodFacts['dryRun'],
  spec: Data,
): readonly [id: string, title: string, advice: string, points: Point[]] {
  const violations = /violates PodSecurity "[^"]*": (.*)/s.exec(message)?.[1];
  if (violations)
    return [
      'pod-security',
      "The namespace's Pod Security level refuses the pod.",
      'Change the pod spec as each point says, or choose a namespace with a lower level.',
      violations.split(/(?<=\)), /).map((violation) => securityPoint(violation, spec)),
    ];
  const quota = /(?:exceeded|failed) quota: .*?(?:requested: |must specify )(?:(requests|limits)\.)?([\w./-]+)/.exec(
    message,
  );
  if (quota)
    return [
      'quota',
      'A ResourceQuota refuses the pod. AWX then puts the job back to pending, and shows no error.',
      message.includes('must specify')
        ? 'Set what the quota demands under "resources".'
        : "Ask for less, raise the quota, or limit the group's max_concurrent_jobs.",
      [[resourceField(spec, quota[1] ?? 'requests', quota[2] ?? ''), message]],
    ];
  const ranges = [
    ...message.matchAll(
      /(?:(maximum|minimum) (\S+) usage|(\S+) max limit to request ratio) per \w+ is \S+ +(?:but|No) (?:[^,\]]*)/g,
    ),
  ];
  if (ranges.length > 0)
    return [
      'limit-range',
      'A LimitRange refuses the pod.',
      'Bring its requests and limits inside the range.',
      ranges.map(([text, bound, used, ratio]) => [
        resourceField(spec, bound === 'minimum' ? 'requests' : 'limits', used ?? ratio ?? ''),
        text,
      ]),
    ];
  const invalid = causes
    .filter(({ field }) => /^(?:spec|metadata)\b/.test(field))
    .map(({ field, message: text }): Point => [field, `${field}: ${text}`]);
  if (invalid.length > 0)
    return [
      'invalid-pod',
      'The cluster refuses the pod as invalid.',
      'Correct each field. A limit that you did not write comes from a LimitRange.',
      invalid,
    ];
  const named = /\b(PriorityClass|RuntimeClass)\b/.exec(message)?.[1];
  const field = named
    ? `spec.${named.replace(/^./, (first) => first.toLowerCase())}Name`
    : /\b(?:spec|metadata)(?:\.\w+|\[\d+\])+/.exec(message)?.[0];
  return [
    'not-admitted',
    'The cluster does not admit the pod.',
    'Give the pod spec what the text asks for.',
    [[field ?? (/label|annotation/i.test(message) ? 'metadata.labels' : 'spec'), message]],
  ];
}

/** Each refusal of the dry run, on its line. */
export function admissionCauses({ dryRun }: PodFacts, spec: Data, written: Written): Draft[] {
  // What does not exist has a cause of its own.
  if (
    dryRun.status < 300 ||
    dryRun.status === 404 ||
    isOwnRefusal(dryRun) ||
    dryRun.message.includes('error looking up service account')
  )
    return [];
  const [id, title, advice, points] = classify(dryRun, spec);
  // The API server quotes a refused value, and a variable's may be a secret.
  const safe = (text: string): string =>
    verbatim(text.replace(/(env\[\d+\]\.value\w*: Invalid value: )"(?:[^"\\]|\\.)*"/g, '$1"…"'));
  const places = points.flatMap(([field, message]) => placeOfField(written, field, safe(message)));
  return [
    {
      id,
      title,
      advice: [advice],
      places,
      evidence: places.length > 0 ? [] : [`The cluster says: ${safe(dryRun.message)}`],
    },
  ];
}
