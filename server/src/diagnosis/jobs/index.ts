import { duration, quote, series } from '../../core';
import type { Job, LiveSnapshot, Report } from '../../protocol';
import type { Files } from '../files';
import { Scene } from '../health/scene';
import { namesOf } from '../live-mesh';
import { finish, verbatim, withEvidence, type Draft, type DraftReport } from '../report';
import { nodeTrouble, whereItRan, whyFailed } from './failure';
import { describePlacement, isPartial, prospectsOf } from './placement';
import { podTrouble } from './pod';

type Outcome = Omit<DraftReport, 'subject'>;

/** AWX's scheduler runs every 20 seconds, and explains itself after 30. */
const SETTLED_MS = 90_000;

const nameOf = ({ id, type, name }: Job): string => `${type.replaceAll('_', ' ')} ${id} (${name})`;

/** Why each job waits or failed. */
export function diagnoseJobs(jobs: readonly Job[], snapshot: LiveSnapshot, files: Files): Report[] {
  const scene = new Scene({ snapshot, results: [] }, files);
  return jobs.map((job) => {
    const subject = nameOf(job).replace(/^./, (first) => first.toUpperCase());
    return finish({ subject, ...outcomeOf(scene, job) }, files.locate);
  });
}

/** The causes of the jobs that hold this one up. */
const inherited = (scene: Scene, { related }: Job): Draft[] =>
  related.flatMap((other) =>
    (outcomeOf(scene, other).causes ?? []).map((cause) =>
      withEvidence(cause, `This is why ${nameOf(other)} is ${other.status}.`),
    ),
  );

function outcomeOf(scene: Scene, job: Job): Outcome {
  const { status, related } = job;
  if (status === 'pending' || status === 'new') return whyPending(scene, job);
  if (status === 'failed' || status === 'error') {
    const summary = status === 'failed' ? 'failed' : 'ended in error';
    if (related.length === 0) return { verdict: 'fault', summary, causes: whyFailed(scene, job) };
    const title = `It depends on ${series(related.map(nameOf), 'and')}, which failed.`;
    return { verdict: 'fault', summary, causes: [{ id: 'dependency-failed', title }, ...inherited(scene, job)] };
  }
  if (status === 'successful') return { verdict: 'fine', summary: 'succeeded, so there is nothing to explain' };
  if (status === 'canceled') return { verdict: 'fine', summary: 'was canceled' };
  const pod = podTrouble(scene, job);
  const causes = [...pod.causes, ...nodeTrouble(scene, job), ...inherited(scene, job)];
  const verdict = causes.length > 0 ? 'fault' : pod.isUnseen ? 'unknown' : 'fine';
  return { verdict, summary: status, causes, notes: [...whereItRan(job), ...pod.notes] };
}

function whyPending(scene: Scene, job: Job): Outcome {
  const { explanation, placement = { groups: [], unseen: [] } } = job;
  const waited = Date.parse(scene.snapshot.takenAt) - Date.parse(job.created);
  const summary = `pending for ${duration(waited || 0)}`;
  const said = explanation ? [`AWX says: ${verbatim(explanation)}`] : [];
  const prospects = prospectsOf(scene, placement, /^(?:project_update|system_job)$/.test(job.type));
  const notes = describePlacement(placement, prospects);
  const isOpen = prospects.some(({ takers }) => takers.length > 0);
  const isUnsure = isPartial(placement, prospects);
  const obstacles = isOpen ? [] : prospects.flatMap((prospect) => prospect.obstacles);
  const [first, ...rest] = [...blockedBy(scene, job), ...controlPlaneFull(scene), ...obstacles];
  if (first) return { verdict: 'fault', summary, notes, causes: [withEvidence(first, ...said), ...rest] };
  if (!explanation && waited < SETTLED_MS)
    return {
      verdict: isUnsure ? 'unknown' : 'fine',
      summary,
      notes: [...notes, 'Up to a minute of waiting is normal.'],
    };
  const unexplained: Draft = isUnsure
    ? {
        id: 'groups-unseen',
        title: 'This login cannot see all of its groups.',
        advice: ['Ask as an administrator or auditor.'],
      }
    : explanation
      ? {
          id: 'groups-changed',
          title:
            'A group could take it now. Either that has only just become so, or its groups were changed after the launch.',
          advice: ["If it has not started in a minute, relaunch it: a job's groups are fixed at its launch."],
        }
      : {
          id: 'scheduler-silent',
          title: "A group could take it, and AWX's scheduler has not said why it does not start it.",
          advice: [
            "Read the task container's log. A full ResourceQuota also puts a container job back to pending, without an error.",
          ],
        };
  return { verdict: 'fault', summary, notes, causes: [withEvidence(unexplained, ...said)] };
}

function blockedBy(scene: Scene, job: Job): Draft[] {
  const [, kind, id] = /waiting for (\w+)-(\d+) to finish/.exec(job.explanation) ?? [];
  if (!kind || !id) return [];
  const [other] = job.related;
  const isTwin = kind === 'job' || kind === 'workflowjob';
  const cause: Draft = {
    id: 'waiting-for-job',
    title: `It waits for ${other ? `${nameOf(other)}, which is ${other.status}` : `${kind} ${id}`}.`,
    evidence: [
      isTwin
        ? `The template ${quote(job.name)} does not allow simultaneous runs.`
        : 'Its project or inventory is being updated first.',
    ],
    advice: [
      `Wait for that one, or cancel it.${isTwin ? ' To run them side by side, turn on "Concurrent jobs" (allow_simultaneous) in the template.' : ''}`,
    ],
  };
  return [cause, ...inherited(scene, job)];
}

/** Every job also takes one unit of a control node. */
function controlPlaneFull({ live: { controls } }: Scene): Draft[] {
  const usable = controls.filter(({ state, enabled }) => state === 'ready' && enabled);
  if (controls.length === 0 || usable.some(({ capacity, consumedCapacity }) => capacity > consumedCapacity)) return [];
  return [
    {
      id: 'control-plane-full',
      title: 'No control node has capacity left to control a job, wherever it is to run.',
      evidence: controls.map(
        ({ hostname, state, enabled, capacity, consumedCapacity }) =>
          `${hostname} is ${enabled ? state : 'disabled'}, with ${consumedCapacity} of ${capacity} in use.`,
      ),
      advice: [
        usable.length > 0
          ? 'Wait for a job to end, or give the task pod more CPU and memory, or more replicas.'
          : `Enable or repair ${series(namesOf(controls), 'or')}.`,
      ],
    },
  ];
}
