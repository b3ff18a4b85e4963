import type { Address, Instance, InstanceGroup, LiveLink, LiveSnapshot } from '../../protocol';
import { unless } from '../errors';
import { number, rowsOf, text, texts, verbatim, type Row } from '../json';
import type { AwxClient, User } from './client';
import { INSTANCES, toInstance, withControlledJobs } from './instances';
import { listWaitingJobs } from './jobs';

export interface SnapshotOptions {
  readonly signal?: AbortSignal | undefined;
  /** Gets the mesh in outline at once, and again as each page of details arrives. */
  readonly onProgress?: ((partial: LiveSnapshot) => void) | undefined;
}

export async function readSnapshot(
  client: AwxClient,
  { seesAll }: User,
  { signal, onProgress }: SnapshotOptions = {},
): Promise<LiveSnapshot> {
  // It is not paged, and ten times quicker than the list of instances. Anyone but an auditor gets a 403.
  const mesh = seesAll ? await client.get('mesh_visualizer/', signal) : {};
  const outline = rowsOf(mesh.nodes).map((row): Instance => ({ ...toInstance(row), outline: true }));
  const instances = new Map(outline.map((instance) => [instance.id, instance]));
  let snapshot: LiveSnapshot = {
    takenAt: client.now(),
    installId: '',
    complete: seesAll,
    instances: [],
    addresses: [],
    links: rowsOf(mesh.links).map(toLink),
    groups: [],
    waiting: [],
  };
  const add = (part: Partial<LiveSnapshot> = {}): void => {
    snapshot = { ...snapshot, ...part, instances: [...instances.values()] };
    onProgress?.(snapshot);
  };
  const readDetails = async (): Promise<void> => {
    for await (const page of client.pages(INSTANCES, signal)) {
      for (const instance of page.map(toInstance)) instances.set(instance.id, instance);
      add();
    }
  };
  const readAddresses = async (): Promise<void> => {
    // AWX answers a user who sees only part with a 500, and before 23.8 has no such list.
    const rows = seesAll ? await unless(['not-found'], client.list('receptor_addresses/', signal)) : undefined;
    const addresses = rows?.map((row) => toAddress(row, instances.get(number(row.instance))?.hostname ?? ''));
    add({ addresses: addresses ?? [], complete: addresses !== undefined });
  };
  add();
  await Promise.all([
    readDetails(),
    readAddresses(),
    readGroups(client, signal).then(add),
    listWaitingJobs(client, signal).then((waiting) => add({ waiting })),
  ]);
  // One that is still in outline was removed meanwhile.
  const detailed = snapshot.instances.filter((instance) => !instance.outline);
  detailed.sort((a, b) => a.id - b.id);
  return { ...snapshot, instances: seesAll ? await countControlledJobs(client, detailed, signal) : detailed };
}

/** A count that AWX does not give stays unknown, since the rest of the snapshot is of use without it. */
function countControlledJobs(
  client: AwxClient,
  instances: readonly Instance[],
  signal?: AbortSignal,
): Promise<Instance[]> {
  return Promise.all(
    instances.map(async (instance) => {
      const counting = withControlledJobs(client, instance, signal);
      return (await unless(['not-found', 'forbidden', 'rejected', 'server-error'], counting)) ?? instance;
    }),
  );
}

const toLink = (row: Row): LiveLink => ({
  from: text(row.source),
  to: text(row.target),
  address: text(row.target_full_address),
  established: row.link_state !== 'adding',
});

const toAddress = (row: Row, hostname: string): Address => ({
  id: number(row.id),
  hostname,
  host: text(row.address),
  port: number(row.port),
  protocol: text(row.protocol),
  path: text(row.websocket_path),
  internal: row.is_internal === true,
  dialledByControl: row.peers_from_control_nodes === true,
});

async function readGroups(
  client: AwxClient,
  signal?: AbortSignal,
): Promise<Pick<LiveSnapshot, 'groups' | 'installId'>> {
  const [rows, ping] = await Promise.all([client.list('instance_groups/', signal), client.get('ping/', signal)]);
  // `ping/` names every group's members in one reply.
  const members = new Map(rowsOf(ping.instance_groups).map((group) => [text(group.name), texts(group.instances)]));
  const groups = rows.map((row): InstanceGroup => ({
    id: number(row.id),
    name: text(row.name),
    isContainerGroup: row.is_container_group === true,
    members: members.get(text(row.name)) ?? [],
    policy: {
      hostnames: texts(row.policy_instance_list),
      minimum: number(row.policy_instance_minimum),
      percentage: number(row.policy_instance_percentage),
    },
    capacity: number(row.capacity),
    consumedCapacity: number(row.consumed_capacity),
    jobsRunning: number(row.jobs_running),
    maxConcurrentJobs: number(row.max_concurrent_jobs),
    maxForks: number(row.max_forks),
    podSpec: verbatim(row.pod_spec_override),
    hasCredential: number(row.credential) > 0,
  }));
  return { groups, installId: text(ping.install_uuid) };
}
