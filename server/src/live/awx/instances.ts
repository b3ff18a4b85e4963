import type { Instance } from '../../protocol';
import type { AwxClient } from './client';
import { number, rowOf, text, type Row } from './json';

export const toInstance = (row: Row): Instance => ({
  id: number(row.id),
  hostname: text(row.hostname),
  type: text(row.node_type),
  state: text(row.node_state),
  enabled: row.enabled !== false,
  capacity: number(row.capacity),
  consumedCapacity: number(row.consumed_capacity),
  jobsRunning: number(row.jobs_running),
  version: text(row.version),
  errors: text(row.errors),
  lastSeen: text(row.last_seen) || null,
  lastHealthCheck: text(row.last_health_check) || null,
  checkable: 'health_check' in rowOf(row.related),
});

export async function listInstances(client: AwxClient, signal?: AbortSignal): Promise<Instance[]> {
  return (await client.list('instances/?order_by=id', signal)).map(toInstance);
}

export const isHealthy = ({ state, errors }: Instance): boolean => state === 'ready' && errors === '';
