import { series, type NodeFacts } from '../../core';
import { starts } from '../model';
import { type Version } from './versions';

export interface Rollout {
  readonly id: string;
  readonly action: 'start' | 'stop' | 'reload' | 'restart' | 'none' | 'install' | 'apply';
  readonly reason: string;
}

type Step = Omit<Rollout, 'id'>;

const DO_NOT_DEPLOY: Step = {
  action: 'none',
  reason: 'Do not deploy it: its file now has an error, with which receptor does not start.',
};

/** What must be done to a node so that it runs as the head describes it. */
export function rolloutOf(id: string, base: Version, head: Version): Rollout[] {
  const old = base.nodes.get(id);
  const node = head.nodes.get(id);
  if (!node) return [{ id, action: 'stop', reason: 'It is gone from the files. Remove it from AWX too.' }];
  const isNewlyStopped = old !== undefined && starts(old) !== false && starts(node) === false;
  if (isNewlyStopped) return [{ id, ...DO_NOT_DEPLOY }];
  return node.sources.flatMap((facts) => {
    const previous = old?.sources.find(({ kind }) => kind === facts.kind);
    const step = facts.kind.rollout ? throughItsTool(previous, facts) : ofOwnFile(previous, facts);
    const renewal = previous && forNewKeyFiles(base.keyFilesOf(previous), head.keyFilesOf(facts), facts);
    // A restart covers a reload, and anything else covers a restart.
    const needed = !step || step.action === 'reload' ? (renewal ?? step) : step;
    return needed ? [{ id, ...needed }] : [];
  });
}

/** Receptor answers a reload with "Success", and keeps the certificates that it has. */
function forNewKeyFiles(
  was: ReadonlyMap<string, string>,
  is: ReadonlyMap<string, string>,
  { kind }: NodeFacts,
): Step | undefined {
  const changed = [...is].filter(([name, text]) => was.has(name) && was.get(name) !== text).map(([name]) => name);
  if (changed.length === 0) return undefined;
  return kind.rollout ?? { action: 'restart', reason: `A reload does not read ${series(changed, 'and')} again.` };
}

const linkageOf = ({ type, listeners, peers, dialledByControl, addresses, work }: NodeFacts): string =>
  JSON.stringify([
    [type, dialledByControl, addresses, work?.verifies.value, work?.signs.value],
    listeners.items.map(({ protocol, port, secure }) => [protocol.value, port.value, secure.value]),
    peers.items.map(({ protocol, host, port }) => JSON.stringify([protocol.value, host.value, port.value])).sort(),
  ]);

function throughItsTool(previous: NodeFacts | undefined, facts: NodeFacts): Step | undefined {
  const isUnchanged = previous && linkageOf(previous) === linkageOf(facts) && isStopped(previous) === isStopped(facts);
  return isUnchanged ? undefined : facts.kind.rollout;
}

const isStopped = ({ obstacle }: NodeFacts): boolean => obstacle?.isCertain === true;

function ofOwnFile(previous: NodeFacts | undefined, facts: NodeFacts): Step | undefined {
  const was = previous?.entries?.();
  const is = facts.entries?.();
  if (!previous || !was || !is) {
    const reason = isStopped(facts) ? 'It is new, but its file has an error, and does not start.' : 'It is new.';
    return { action: 'start', reason };
  }

  const names = new Set([...was.fixed.keys(), ...is.fixed.keys()]);
  const changed = [...names].filter((name) => was.fixed.get(name) !== is.fixed.get(name));
  const isSameFormat = was.reloadsItself === is.reloadsItself;
  const isSameContent = changed.length === 0 && was.reloadable === is.reloadable && isSameFormat;
  if (isSameContent && isStopped(previous) === isStopped(facts)) return undefined;
  if (isStopped(facts))
    return { action: 'none', reason: 'Its file still has an error, with which receptor does not start.' };
  if (isStopped(previous)) return { action: 'restart', reason: 'Its file did not load before.' };
  if (changed.length > 0)
    return { action: 'restart', reason: `A reload cannot apply the change to ${series(changed, 'and')}.` };
  if (!isSameFormat) return { action: 'restart', reason: 'Its file has changed format.' };
  const reason = is.reloadsItself
    ? 'Only listeners and peers changed. In this format receptor reloads them by itself.'
    : 'Only listeners and peers changed: "receptorctl reload" applies that, and drops its links for up to 5 seconds.';
  return { action: 'reload', reason };
}
