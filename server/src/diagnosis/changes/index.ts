import { about, askMany, askText, converse, quote, type Asking } from '../../core';
import type { Answer, Change, Intent, LiveSnapshot, Refused, Step, Turn } from '../../protocol';
import { liveMeshOf } from '../live-mesh';
import { disable } from './disable';
import { addNode, changePeers, changePort, dialFromControl } from './links';
import { adjustCapacity, change, enable, remove } from './plans';

/** The writes that an intent comes to, and what else they cause. */
export const planChange = (snapshot: LiveSnapshot, intent: Intent, answers: readonly Answer[]): Turn<Change> =>
  converse(dialogue(snapshot, intent), answers);

function* dialogue(snapshot: LiveSnapshot, intent: Intent): Asking<Change | Refused> {
  if (!snapshot.complete && ['add', 'remove', 'peers', 'port', 'dial-from-control'].includes(intent.type))
    return {
      refusal: 'This login or this AWX shows no addresses and links, so what this would cause cannot be worked out.',
    };
  if (intent.type === 'add') return yield* addNode(snapshot);
  if (intent.type === 'join') return yield* join(snapshot, intent.group);
  const { type, hostname } = intent;
  const instance = liveMeshOf(snapshot).instance(hostname);
  if (!instance) return { refusal: `AWX no longer has ${hostname}.` };
  if (type === 'enable') return instance.enabled ? { refusal: `${hostname} is enabled already.` } : enable(instance);
  if (type === 'disable' && !instance.enabled) return { refusal: `${hostname} is disabled already.` };
  if (type === 'disable' || type === 'drain') return disable(snapshot, instance, type === 'drain');
  if (type === 'capacity') {
    const { cpuCapacity, memoryCapacity, capacityAdjustment } = instance;
    const prompt = `From 0, which gives ${Math.min(cpuCapacity, memoryCapacity)} forks, to 1, which gives ${Math.max(cpuCapacity, memoryCapacity)}`;
    const judge = (text: string): string | false =>
      !/^(?:0?\.\d\d?|0|1(?:\.00?)?)$/.test(text) && 'Give a number with up to two decimals.';
    return adjustCapacity(
      instance,
      Number(yield* about('capacity_adjustment', askText(prompt, judge, String(capacityAdjustment)))),
    );
  }
  if (instance.managed)
    return { refusal: `The operator manages ${hostname}, so AWX lets nobody change its links or remove it.` };
  if (type === 'remove') return remove(snapshot, instance);
  return yield* { peers: changePeers, port: changePort, 'dial-from-control': dialFromControl }[type](
    snapshot,
    instance,
  );
}

function* join({ groups, instances }: LiveSnapshot, name: string): Asking<Change | Refused> {
  const group = groups.find((each) => each.name === name && !each.isContainerGroup);
  const outside = instances.filter(({ type, hostname }) => type === 'execution' && !group?.members.includes(hostname));
  if (!group || outside.length === 0) return { refusal: `There is no execution node that could join ${quote(name)}.` };
  const options = outside.map(({ hostname, state, enabled }) => ({
    label: hostname,
    description: enabled ? state : 'disabled',
    value: hostname,
  }));
  const chosen = yield* askMany(
    `The nodes that join ${quote(name)}`,
    options,
    (some) => some.length === 0 && 'Choose at least one.',
  );
  const steps = chosen.map((hostname): Step => ({
    type: 'join',
    hostname,
    groupId: group.id,
    title: `${hostname}: join the group ${quote(name)}`,
  }));
  return change(`Add to the group ${quote(name)}`, steps, [
    'Jobs that wait for this group start there at once, with their credentials.',
  ]);
}
