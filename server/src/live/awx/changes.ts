import { setTimeout } from 'node:timers/promises';
import type { LiveSnapshot, Step } from '../../protocol';
import { LiveError } from '../errors';
import { number, text } from '../json';
import type { AwxClient } from './client';
import { toInstance, withControlledJobs } from './instances';

export interface Applied {
  /** How many steps were made, from the first. */
  readonly made: number;
  /** Why the next was not. `isUnsure`: no answer came, so it may have been. */
  readonly failure?: { readonly error: LiveError; readonly isUnsure: boolean };
}

const POLL_MS = 2000;

/** Makes the steps in order, and stops at the first that fails. None is tried twice. */
export async function applySteps(
  client: AwxClient,
  { instances }: LiveSnapshot,
  steps: readonly Step[],
): Promise<Applied> {
  const ids = new Map(instances.map(({ hostname, id }) => [hostname, id]));
  const addressOf = async (peer: number | string): Promise<number> =>
    typeof peer === 'number'
      ? peer
      : number((await client.list(`receptor_addresses/?instance=${ids.get(peer) ?? 0}`))[0]?.id);
  for (const [made, step] of steps.entries()) {
    const id = ids.get(step.hostname) ?? 0;
    let isSent = false;
    const write: AwxClient['write'] = (...request) => {
      isSent = true;
      return client.write(...request);
    };
    try {
      if (step.type === 'join') {
        await write('POST', `instance_groups/${step.groupId}/instances/`, { id });
        continue;
      }
      const fields = {
        ...step.fields,
        peers: step.fields.peers && (await Promise.all(step.fields.peers.map(addressOf))),
      };
      if (step.type === 'patch' && step.oldPeers) await expectPeers(client, id, step.oldPeers);
      const row = await (step.type === 'create'
        ? write('POST', 'instances/', fields)
        : write('PATCH', `instances/${id}/`, fields));
      ids.set(step.hostname, number(row.id));
    } catch (error) {
      if (!(error instanceof LiveError)) throw error;
      const isAnswered = ['rejected', 'refused', 'forbidden', 'not-found', 'busy', 'untrusted'].includes(error.kind);
      return { made, failure: { error, isUnsure: !isAnswered && isSent } };
    }
  }
  return { made: steps.length };
}

async function expectPeers(client: AwxClient, id: number, expected: readonly number[]): Promise<void> {
  const { peers, hostname } = await client.get(`instances/${id}/`);
  if (String([peers].flat().sort()) !== String(expected.toSorted()))
    throw new LiveError('conflict', `Someone else has changed the peers of ${text(hostname)} meanwhile.`);
}

/** Waits until a disabled node neither runs nor controls a job. `onWait` gets the number that is left. */
export async function waitUntilIdle(
  client: AwxClient,
  id: number,
  onWait: (jobsLeft: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  for (;;) {
    const row = await client.get(`instances/${id}/`, signal);
    const {
      hostname,
      enabled,
      jobsRunning,
      jobsControlled = 0,
    } = await withControlledJobs(client, toInstance(row), signal);
    if (enabled) throw new LiveError('conflict', `Someone has enabled ${hostname} again, so it is not drained.`);
    // A node that controls jobs also controls those that it runs, so the two counts overlap.
    const jobsLeft = Math.max(jobsRunning, jobsControlled);
    if (jobsLeft === 0) return;
    onWait(jobsLeft);
    await setTimeout(POLL_MS, undefined, { signal });
  }
}
