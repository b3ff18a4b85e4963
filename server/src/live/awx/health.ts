import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { HealthResult, Instance } from '../../protocol';
import { LiveError } from '../errors';
import type { AwxClient } from './client';
import { isHealthy, toInstance } from './instances';

export interface HealthOptions {
  readonly signal?: AbortSignal | undefined;
  /** A node that never joined takes AWX 55 seconds. */
  readonly patienceMs?: number;
  readonly onResult?: (result: HealthResult) => void;
}

const PATIENCE_MS = 90_000;
const SIDE_BY_SIDE = 16;
/** AWX's clean-up sometimes deletes a check's output before it is read. The node is not at fault. */
const LOST_OUTPUT = /--worker-info output is not a YAML dict, output:\s*$/;

/** A check is a write, and a failed one takes the node out of service. Call this only when a person asks. */
export function checkHealth(
  client: AwxClient,
  instances: readonly Instance[],
  options: HealthOptions = {},
): Promise<HealthResult[]> {
  return pLimit(SIDE_BY_SIDE).map(instances, async (instance) => {
    const first = await checkOnce(client, instance, options);
    const result =
      first.basis === 'checked' && LOST_OUTPUT.test(first.instance.errors)
        ? await checkOnce(client, instance, options)
        : first;
    options.onResult?.(result);
    return result;
  });
}

async function checkOnce(
  client: AwxClient,
  stored: Instance,
  { signal, patienceMs = PATIENCE_MS }: HealthOptions,
): Promise<HealthResult> {
  const result = (basis: HealthResult['basis'], instance = stored): HealthResult => ({
    instance,
    basis,
    healthy: basis !== 'timed-out' && isHealthy(instance),
  });
  if (!stored.checkable) return result('not-checkable');
  try {
    await client.write('POST', `instances/${stored.id}/health_check/`, undefined, signal);
  } catch (error) {
    if (error instanceof LiveError && error.kind === 'forbidden') return result('not-permitted');
    throw error;
  }
  // The flag is true from the answer on, by the server's clock alone. Until it drops, the row holds the old result.
  const deadline = performance.now() + patienceMs;
  for (let pause = 200; ; pause = Math.min(pause * 1.5, 2000)) {
    await setTimeout(pause, undefined, { signal });
    const row = await client.get(`instances/${stored.id}/`, signal);
    if (row.health_check_pending !== true) return result('checked', toInstance(row));
    if (performance.now() > deadline) return result('timed-out', toInstance(row));
  }
}
