import { setTimeout } from 'node:timers/promises';
import type { Instance, LiveSnapshot, Step } from '../../protocol';
import { LiveError } from '../errors';
import { number, text } from '../json';
import type { AwxClient } from './client';
import { toInstance } from './instances';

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

/** Until a node runs no job. `onWait` gets it each time that it still does. */
export async function waitUntilIdle(
  client: AwxClient,
  id: number,
  onWait: (instance: Instance) => void,
  signal?: AbortSignal,
): Promise<void> {
  for (;;) {
    const instance = toInstance(await client.get(`instances/${id}/`, signal));
    if (instance.jobsRunning === 0) return;
    onWait(instance);
    await setTimeout(POLL_MS, undefined, { signal });
  }
}

export async function readPodSpec(client: AwxClient, groupId: number): Promise<string> {
  return text((await client.get(`instance_groups/${groupId}/`)).pod_spec_override);
}

export const podSpecConflict = (): LiveError =>
  new LiveError(
    'conflict',
    'Someone else has changed this pod spec since you opened it. Nothing was saved, and your text is kept.',
  );

/** AWX has no ETag, and `modified` also moves with a group's members. So the text itself is compared. */
export async function savePodSpec(client: AwxClient, groupId: number, base: string, next: string): Promise<void> {
  if ((await readPodSpec(client, groupId)) !== base.trim()) throw podSpecConflict();
  await client.write('PATCH', `instance_groups/${groupId}/`, { pod_spec_override: next });
}
