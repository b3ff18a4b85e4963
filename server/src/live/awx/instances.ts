import type { Instance } from '../../protocol';
import { multiline, number, rowOf, text, type Row } from '../json';
import type { AwxClient } from './client';

export const INSTANCES = 'instances/?order_by=id';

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
  errors: multiline(row.errors),
  lastSeen: text(row.last_seen) || null,
  lastHealthCheck: text(row.last_health_check) || null,
  checkable: 'health_check' in rowOf(row.related),
  cpuCapacity: number(row.cpu_capacity),
  memoryCapacity: number(row.mem_capacity),
  capacityAdjustment: number(row.capacity_adjustment),
  managed: row.managed === true,
  managedByPolicy: row.managed_by_policy !== false,
  peers: Array.isArray(row.peers) ? row.peers.map(number) : [],
});

export async function listInstances(client: AwxClient, signal?: AbortSignal): Promise<Instance[]> {
  return (await client.list(INSTANCES, signal)).map(toInstance);
}

/** AWX's `jobs_running` leaves these jobs out, though a restart of their control node fails them. */
export async function withControlledJobs(
  client: AwxClient,
  instance: Instance,
  signal?: AbortSignal,
): Promise<Instance> {
  const controlsJobs = instance.type === 'control' || instance.type === 'hybrid';
  if (!controlsJobs) return instance;
  const query = new URLSearchParams({
    controller_node: instance.hostname,
    status__in: 'running,waiting',
    page_size: '1',
  });
  const { count } = await client.get(`unified_jobs/?${String(query)}`, signal);
  return { ...instance, jobsControlled: number(count) };
}

export const isHealthy = ({ state, errors }: Instance): boolean => state === 'ready' && errors === '';
