import { LiveError } from '../errors';
import { verbatim } from '../json';
import type { AwxClient } from './client';

export async function readPodSpec(client: AwxClient, groupId: number): Promise<string> {
  return verbatim((await client.get(`instance_groups/${groupId}/`)).pod_spec_override);
}

/**
 * Replaces the text `base`, and returns what AWX has kept, which is trimmed.
 * AWX has no ETag, and `modified` also moves with a group's members. So the text itself is compared.
 */
export async function savePodSpec(client: AwxClient, groupId: number, base: string, next: string): Promise<string> {
  const current = await readPodSpec(client, groupId);
  if (current.trim() !== base.trim()) throw new LiveError('conflict', 'Someone else has changed this pod spec.');
  const saved = await client.write('PATCH', `instance_groups/${groupId}/`, { pod_spec_override: next });
  return verbatim(saved.pod_spec_override);
}
