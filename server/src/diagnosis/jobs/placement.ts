import { count, quote, series } from '../../core';
import { see } from '../../mesh';
import type { Instance, InstanceGroup, LiveSnapshot, Placement, Report } from '../../protocol';
import type { Files } from '../files';
import { causesFor } from '../health';
import { Scene } from '../health/scene';
import { isControl, namesOf, runsJobs } from '../live-mesh';
import { finish, type Draft } from '../report';

/** Whether one group could take a job now. */
export interface Prospect {
  readonly name: string;
  /** Who could: nodes, or the cluster. Empty where the group cannot, or is out of sight. */
  readonly takers: readonly string[];
  readonly obstacles: readonly Draft[];
}

const ORIGINS: Record<Placement['groups'][number]['from'], string> = {
  launch: 'chosen at the launch',
  template: 'from the template',
  inventory: 'from the inventory',
  organization: 'from the organization',
  default: "AWX's default, since nothing names a group",
};

const RELAUNCH = "Or give the template another group, and relaunch: a job's groups are fixed at its launch.";

const isUsable = ({ state, enabled, capacity }: Instance): boolean => state === 'ready' && enabled && capacity > 0;

/** An idle node takes a job of any size. */
const hasRoom = ({ capacity, consumedCapacity, jobsRunning }: Instance, impact: number): boolean =>
  jobsRunning === 0 || capacity - consumedCapacity >= impact;

function overLimit(group: InstanceGroup, impact: number): Draft | undefined {
  const { name, jobsRunning, maxConcurrentJobs, maxForks, consumedCapacity } = group;
  if (maxConcurrentJobs > 0 && jobsRunning >= maxConcurrentJobs)
    return {
      id: 'max-concurrent-jobs',
      title: `The group ${quote(name)} has reached its limit of concurrent jobs.`,
      evidence: [`It runs ${count(jobsRunning, 'job')}, and its max_concurrent_jobs is ${maxConcurrentJobs}.`],
      advice: ['Wait for one to end, or raise the limit.'],
    };
  if (maxForks === 0 || consumedCapacity + impact <= maxForks) return undefined;
  const never = impact > maxForks;
  return {
    id: 'max-forks',
    title: `The group ${quote(name)} ${never ? 'never has' : 'does not have'} enough forks left for this job.`,
    evidence: [`The job takes ${impact}, ${consumedCapacity} are in use, and its max_forks is ${maxForks}.`],
    advice: [
      never
        ? "Raise the limit, or lower the template's forks and relaunch."
        : 'Wait for a job to end, or raise the limit.',
    ],
  };
}

function memberObstacles(scene: Scene, name: string, workers: readonly Instance[], impact: number): Draft[] {
  const which = (some: readonly Instance[]): string =>
    `${series(namesOf(some), 'and', 4)}, ${workers.length === 1 ? 'the only node' : some.length === workers.length ? 'all the nodes' : 'in the group'}${some.length === workers.length ? ' of' : ''} ${quote(name)}, ${some.length === 1 ? 'is' : 'are'}`;
  const disabled = workers.filter(({ enabled }) => !enabled);
  const down = workers.filter((each) => !isUsable(each) && (each.enabled || each.state !== 'ready'));
  const busy = workers.filter(isUsable);
  const causes: Draft[] = down.slice(0, 3).map((instance) => {
    const [cause] = causesFor(scene, instance);
    const state =
      instance.state === 'installed'
        ? 'installed, and has never joined the mesh'
        : instance.state === 'ready'
          ? 'without capacity'
          : instance.state;
    return {
      ...cause,
      id: 'node-down',
      title: `${which([instance])} ${state}.`,
      evidence: cause ? [cause.title, ...(cause.evidence ?? [])] : [],
      advice: cause?.advice ?? ['Run a health check on it.'],
    };
  });
  if (disabled.length > 0)
    causes.unshift({
      id: 'node-disabled',
      repairs: disabled
        .slice(0, 3)
        .map(({ hostname }) => ({ title: `Enable ${hostname}`, intent: { type: 'enable', hostname } })),
      title: `${which(disabled)} disabled.`,
      advice: [`Enable ${disabled.length === 1 ? 'it' : 'one of them'}, or add another node to the group.`, RELAUNCH],
    });
  if (busy.length > 0)
    causes.unshift({
      id: 'nodes-busy',
      title: `${which(busy)} too busy for a job that takes ${impact}.`,
      evidence: busy
        .slice(0, 4)
        .map((each) => `${each.hostname} has ${each.consumedCapacity} of ${each.capacity} in use.`),
      advice: ['Wait for a job to end, add a node to the group, or raise capacity_adjustment.'],
    });
  return causes;
}

function prospectOf(scene: Scene, name: string, impact: number, onControl: boolean): Prospect {
  const group = scene.snapshot.groups.find((each) => each.name === name);
  const blocked = (...obstacles: readonly Draft[]): Prospect => {
    const places = scene.counterparts.groups
      .filter((each) => each.name === name)
      .slice(0, 1)
      .flatMap((place) => see(place, `The group ${quote(name)} is defined here`));
    return {
      name,
      takers: [],
      obstacles: obstacles.map((cause) => ({ ...cause, places: [...(cause.places ?? []), ...places] })),
    };
  };
  if (!group) return blocked();
  const limit = overLimit(group, impact);
  if (group.isContainerGroup) return limit ? blocked(limit) : { name, takers: ['a new pod'], obstacles: [] };
  const members = group.members.flatMap((member) => scene.live.instance(member) ?? []);
  if (members.length < group.members.length && !scene.snapshot.complete) return blocked();
  const workers = members.filter(onControl ? isControl : runsJobs);
  if (members.length === 0)
    return blocked({
      id: 'group-empty',
      repairs: [{ title: 'Add a Node to the Group', intent: { type: 'join', group: name } }],
      title: `The group ${quote(name)} is empty: it has no instances.`,
      evidence: ['An empty group never falls back to "default", however idle other nodes are.'],
      advice: ['Add an execution node to it. A waiting job then starts by itself.', RELAUNCH],
    });
  if (workers.length === 0)
    return blocked({
      id: 'only-control-nodes',
      title: `The group ${quote(name)} has no execution node, and a control node runs no playbooks.`,
      evidence: [
        `Its members: ${series(
          members.map(({ hostname, type }) => `${hostname} (${type})`),
          'and',
          4,
        )}.`,
      ],
      advice: [
        "Take this group off the template, inventory or organization, and relaunch: a job's groups are fixed at its launch.",
      ],
    });
  const takers = workers.filter((each) => isUsable(each) && hasRoom(each, impact));
  if (takers.length === 0) return blocked(...(limit ? [limit] : []), ...memberObstacles(scene, name, workers, impact));
  return limit ? blocked(limit) : { name, takers: namesOf(takers), obstacles: [] };
}

export function prospectsOf(scene: Scene, { groups, impact = 1 }: Placement, onControl = false): Prospect[] {
  // Outside Kubernetes, hybrid control nodes are the last default.
  const hasHybrid = groups[0]?.from === 'default' && scene.live.controls.some(runsJobs);
  const names = new Set([...groups.map(({ name }) => name), ...(hasHybrid ? ['controlplane'] : [])]);
  return [...names].map((name) => prospectOf(scene, name, impact, onControl));
}

/** The list, in AWX's order, and what ends or hides part of it. */
export function describePlacement({ groups, stoppedBy, unseen }: Placement, prospects: readonly Prospect[]): string[] {
  const lines = prospects.map(({ name, takers, obstacles }, index) => {
    const from = groups.find((group) => group.name === name)?.from ?? 'default';
    const outlook =
      takers.length > 0
        ? `${series(takers, 'or', 6)} could take it now`
        : obstacles.length > 0
          ? 'cannot take it now'
          : 'not checked, since this login may not see it';
    return `Group ${index + 1}: ${quote(name)}, ${ORIGINS[from]}: ${outlook}.`;
  });
  return [
    ...lines,
    ...(stoppedBy ? [`The ${stoppedBy} has prevent_instance_group_fallback on, so the list ends there.`] : []),
    ...unseen.map((owner) => `The groups of the ${owner} were not checked: this login may not read them.`),
  ];
}

export const isPartial = ({ unseen }: Placement, prospects: readonly Prospect[]): boolean =>
  unseen.length > 0 || prospects.some(({ takers, obstacles }) => takers.length + obstacles.length === 0);

function answerFor(chosen: Prospect | undefined, isUnsure: boolean): string {
  if (!chosen && isUnsure) return 'None of the groups that this login may see could take a job now.';
  if (!chosen) return 'None of its groups could take a job now, so the job would wait.';
  const takers = series(chosen.takers, 'or', 6);
  if (isUnsure)
    return `Unless a group that this login may not see takes it, a job launched now would run on ${takers}.`;
  return `A job launched now would run on ${takers}.`;
}

/** Where a job from a template would run if it were launched now. */
export function explainPlacement(name: string, placement: Placement, snapshot: LiveSnapshot, files: Files): Report {
  const prospects = prospectsOf(new Scene({ snapshot, results: [] }, files), placement);
  const chosen = prospects.find(({ takers }) => takers.length > 0);
  const isUnsure = isPartial(placement, prospects);
  const passedOver = prospects.slice(0, chosen && prospects.indexOf(chosen));
  return finish(
    {
      subject: name,
      verdict: isUnsure ? 'unknown' : chosen ? 'fine' : 'fault',
      summary: chosen
        ? `would run in ${quote(chosen.name)}`
        : isUnsure
          ? 'not all its groups can be seen'
          : 'would stay pending',
      causes: passedOver.flatMap(({ obstacles }) => obstacles),
      answer: { sentence: answerFor(chosen, isUnsure), reasons: describePlacement(placement, prospects) },
      notes: placement.prompts
        ? ['Whoever launches it may choose other groups or another inventory, which changes this answer.']
        : [],
    },
    files.locate,
  );
}
