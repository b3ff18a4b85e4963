import { count, quote, series } from '../../core';
import { whatIf } from '../../topology';
import type { Change, Instance, InstanceFields, LiveSnapshot, Step } from '../../protocol';
import { liveMeshOf, namesOf } from '../live-mesh';
import { liveGraphOf } from '../overlay';

export const patch = (
  { hostname }: Instance,
  what: string,
  fields: InstanceFields,
  oldPeers?: readonly number[],
): Step => ({
  type: 'patch',
  hostname,
  title: `${hostname}: ${what}`,
  fields,
  ...(oldPeers && { oldPeers }),
});

export function change(
  title: string,
  steps: readonly Step[],
  effects: readonly string[],
  needBundle: readonly string[] = [],
): Change {
  const bundles = `${series(needBundle, 'and')} then ${needBundle.length === 1 ? 'needs its install bundle' : 'need their install bundles'} run: AWX does not update a node's own files.`;
  return { title, steps, needBundle, effects: needBundle.length > 0 ? [...effects, bundles] : effects };
}

/** What losing some nodes or links cuts off, in words. `isRelaying` is for a node that stays in the mesh. */
export function lossOf(
  snapshot: LiveSnapshot,
  outage: { node?: string; links?: readonly (readonly [string, string])[] },
  isRelaying = false,
): string[] {
  const whole = liveGraphOf(snapshot);
  const keyOf = (name: string): string => whole.nodes.find(({ id }) => id === name)?.key ?? '';
  const nodes = outage.node === undefined ? [] : [keyOf(outage.node)];
  const links = (outage.links ?? []).map((ends) => ends.map(keyOf).join(' '));
  // Without links, only the node's own capacity is lost.
  const graph = isRelaying
    ? { ...whole, links: [], nodes: whole.nodes.map((node) => ({ ...node, root: true })) }
    : whole;
  const { cutOff, atRisk, starved } = whatIf(graph, { nodes, links });
  const ids = whole.nodes.filter(({ key }) => cutOff.includes(key) || atRisk.includes(key)).map(({ id }) => id);
  return [
    ...(isRelaying ? [] : [ids.length > 0 ? `That cuts off ${series(ids, 'and')}.` : 'No other node is cut off.']),
    ...(starved.length > 0
      ? [
          `That leaves ${series(starved.map(quote), 'and')} with no capacity: jobs for ${starved.length === 1 ? 'it' : 'them'} will stay pending.`,
        ]
      : []),
  ];
}

export const enable = (instance: Instance): Change =>
  change(
    `Enable ${instance.hostname}`,
    [patch(instance, 'enable it', { enabled: true })],
    ['It gets jobs again, those that wait too.'],
  );

export function remove(snapshot: LiveSnapshot, instance: Instance): Change {
  const { hostname, jobsRunning } = instance;
  const live = liveMeshOf(snapshot);
  const diallers = live
    .diallersOf(hostname)
    .map(({ from }) => from)
    .filter((name) => !namesOf(live.controls).includes(name));
  const effects = [
    `AWX deletes it, with its address and all its links${jobsRunning > 0 ? `, once its ${count(jobsRunning, 'job')} ended` : ''}. That cannot be undone.`,
    ...lossOf(snapshot, { node: hostname }),
    ...(diallers.length > 0
      ? [`${series(diallers, 'and')} will go on dialling it, until given another peer and a new bundle.`]
      : []),
    'Receptor keeps running on the machine until you stop it.',
  ];
  return change(
    `Remove ${hostname}`,
    [patch(instance, 'remove it from AWX', { node_state: 'deprovisioning' })],
    effects,
  );
}

export function adjustCapacity(instance: Instance, adjustment: number): Change {
  const { hostname, cpuCapacity, memoryCapacity, capacity, capacityAdjustment } = instance;
  const [low, high] = [Math.min(cpuCapacity, memoryCapacity), Math.max(cpuCapacity, memoryCapacity)];
  const step = patch(instance, `change its capacity adjustment from ${capacityAdjustment} to ${adjustment}`, {
    capacity_adjustment: adjustment.toFixed(2),
  });
  const next = Math.floor(low + (high - low) * adjustment);
  return change(
    `Adjust the capacity of ${hostname}`,
    [step],
    [
      capacity > 0
        ? `Its capacity goes from ${capacity} to ${next}.`
        : `Its capacity is ${next} once it is ready and enabled.`,
    ],
  );
}
