import type { Placement, Template } from '../../protocol';
import { unless } from '../errors';
import { number, rowAt, rowOf, rowsOf, text, type Row } from '../json';
import type { AwxClient } from './client';

const DEFAULT_FORKS = 5;
const ON_CONTROL_PLANE = ['project_update', 'system_job'];

type Owner = 'template' | 'inventory' | 'organization';

export async function listTemplates(client: AwxClient, signal?: AbortSignal): Promise<Template[]> {
  return (await client.list('job_templates/?order_by=name', signal)).map((row) => ({
    id: number(row.id),
    name: text(row.name),
    organization: text(rowAt(row, 'summary_fields', 'organization').name),
  }));
}

export async function placementOfTemplate(client: AwxClient, id: number, signal?: AbortSignal): Promise<Placement> {
  const template = await client.get(`job_templates/${id}/`, signal);
  const related = { ...rowOf(template.related), job_template: template.url };
  return {
    ...(await inherited(client, { ...template, related }, signal)),
    prompts: template.ask_instance_groups_on_launch === true || template.ask_inventory_on_launch === true,
  };
}

/** A pending job names no group, so its list is worked out as AWX did at the launch. */
export async function placementOfJob(client: AwxClient, job: Row, signal?: AbortSignal): Promise<Placement> {
  if (ON_CONTROL_PLANE.includes(text(job.type)))
    return { groups: [{ name: 'controlplane', from: 'default' }], unseen: [] };
  const { job_template: link, create_schedule: schedule } = rowOf(job.related);
  const template = link ? await unless(['forbidden', 'not-found'], client.get(text(link), signal)) : undefined;
  const launch =
    template?.ask_instance_groups_on_launch === true
      ? await unless(['forbidden', 'not-found', 'rejected', 'server-error'], client.get(text(schedule), signal))
      : undefined;
  const chosen = rowsOf(rowOf(launch?.prompts).instance_groups);
  return chosen.length > 0
    ? { groups: chosen.map(({ name }) => ({ name: text(name), from: 'launch' })), unseen: [], impact: impactOf(job) }
    : inherited(client, job, signal);
}

async function inherited(client: AwxClient, job: Row, signal?: AbortSignal): Promise<Placement> {
  const related = rowOf(job.related);
  const groups: Placement['groups'][number][] = [];
  const unseen: Owner[] = [];
  let stoppedBy: Placement['stoppedBy'];
  let organization = related.organization;
  for (const from of ['template', 'inventory', 'organization'] as const) {
    const link = text({ template: related.job_template, inventory: related.inventory, organization }[from]);
    if (!link) continue;
    const found = await unless(
      ['forbidden', 'not-found'],
      Promise.all([client.get(link, signal), client.list(`${link}instance_groups/`, signal)]),
    );
    if (!found) unseen.push(from);
    const [owner, rows]: [Row, Row[]] = found ?? [{}, []];
    groups.push(...rows.map(({ name }) => ({ name: text(name), from })));
    if (from === 'inventory') organization ??= rowOf(owner.related).organization;
    if (from === 'organization' || owner.prevent_instance_group_fallback !== true) continue;
    stoppedBy = from;
    break;
  }
  const fallback = groups.length === 0 && unseen.length === 0 ? [{ name: 'default', from: 'default' } as const] : [];
  return { groups: [...groups, ...fallback], stoppedBy, unseen, impact: impactOf(job) };
}

/** One for each host that Ansible can work on at once, and one for Ansible itself. */
function impactOf(job: Row): number | undefined {
  const hosts = rowAt(job, 'summary_fields', 'inventory').total_hosts;
  if (typeof hosts !== 'number' || !('forks' in job)) return undefined;
  return Math.min(Math.ceil(hosts / (number(job.job_slice_count) || 1)), number(job.forks) || DEFAULT_FORKS) + 1;
}
