import pLimit from 'p-limit';
import type { Job, JobSummary } from '../../protocol';
import { LiveError, unless } from '../errors';
import { multiline, number, rowAt, rowOf, rowsOf, text, type Row } from '../json';
import type { AwxClient } from './client';
import { placementOfJob } from './placement';

const MAX_JOBS = 50;
const SIDE_BY_SIDE = 4;
const MAX_DEPTH = 3;
const MAX_RELATED = 5;
const OUTPUT_TAIL = 4000;
const BLOCKER = /waiting for \w+-(\d+) to finish|Previous Task Failed: .*"job_id": "?(\d+)/;

const toSummary = (row: Row): JobSummary => ({
  id: number(row.id),
  type: text(row.type),
  name: text(row.name),
  status: text(row.status),
  explanation: multiline(row.job_explanation),
  created: text(row.created),
});

export async function listWaitingJobs(client: AwxClient, signal?: AbortSignal): Promise<JobSummary[]> {
  return (await client.list('unified_jobs/?status__in=pending,waiting&order_by=id', signal)).map(toSummary);
}

/** The latest few. */
export async function listFailedJobs(client: AwxClient): Promise<JobSummary[]> {
  return rowsOf((await client.get('unified_jobs/?status__in=failed,error&order_by=-id')).results).map(toSummary);
}

/** The oldest of some jobs. One that was deleted meanwhile is left out. */
export async function readJobs(client: AwxClient, jobs: readonly JobSummary[], signal?: AbortSignal): Promise<Job[]> {
  const read = await pLimit(SIDE_BY_SIDE).map(jobs.slice(0, MAX_JOBS), ({ id }) =>
    unless(['not-found'], readJob(client, id, signal)),
  );
  return read.filter((job) => job !== undefined);
}

/** A job of any kind, with all that may explain it. */
export async function readJob(client: AwxClient, id: number, signal?: AbortSignal, depth = 0): Promise<Job> {
  const [listed] = rowsOf((await client.get(`unified_jobs/?id=${id}`, signal)).results);
  if (!listed) throw new LiveError('not-found', `AWX shows no job ${id} to this login.`);
  // Only the detail has the traceback.
  const row = await client.get(text(listed.url), signal);
  const summary = toSummary(row);
  const hasFailed = summary.status === 'failed' || summary.status === 'error';
  const relatedIds = depth < MAX_DEPTH ? await relatedTo(client, row, signal) : [];
  const related = await Promise.all(
    relatedIds.map((other) => unless(['not-found', 'forbidden'], readJob(client, other, signal, depth + 1))),
  );
  const failures = hasFailed ? await failuresOf(client, row, signal) : [];
  const group = rowAt(row, 'summary_fields', 'instance_group');
  return {
    ...summary,
    traceback: multiline(row.result_traceback),
    elapsed: number(row.elapsed),
    executionNode: text(row.execution_node),
    controllerNode: text(row.controller_node),
    group: text(group.name),
    inContainer: group.is_container_group === true,
    image: text(rowAt(row, 'summary_fields', 'execution_environment').image),
    ...(summary.status === 'pending' && { placement: await placementOfJob(client, row, signal) }),
    failures,
    output: hasFailed && failures.length === 0 ? await outputOf(client, row, signal) : '',
    related: related.filter((job) => job !== undefined),
  };
}

async function relatedTo(client: AwxClient, row: Row, signal?: AbortSignal): Promise<number[]> {
  const [, awaited, failed] = BLOCKER.exec(text(row.job_explanation)) ?? [];
  if (awaited && row.status === 'pending') return [Number(awaited)];
  if (failed) return [Number(failed)];
  const nodes = text(rowOf(row.related).workflow_nodes);
  if (!nodes || row.status === 'successful') return [];
  return (await client.list(nodes, signal))
    .map((node) => rowAt(node, 'summary_fields', 'job'))
    .filter(({ status }) => ['pending', 'failed', 'error'].includes(text(status)))
    .map((job) => number(job.id))
    .slice(0, MAX_RELATED);
}

/** These add to an answer, and none of them is worth losing it for. */
const extra = (client: AwxClient, link: unknown, query: string, signal?: AbortSignal): Promise<Row | undefined> =>
  text(link)
    ? unless(
        ['not-found', 'forbidden', 'rejected', 'server-error', 'too-large'],
        client.get(text(link) + query, signal),
      )
    : Promise.resolve(undefined);

async function failuresOf(client: AwxClient, row: Row, signal?: AbortSignal): Promise<Job['failures']> {
  const { job_events: own, events } = rowOf(row.related);
  const reply = await extra(client, own ?? events, '?failed=true&page_size=50', signal);
  // A play or task whose host failed is marked as failed too.
  return rowsOf(reply?.results)
    .filter(({ event }) => /^runner_(?:item_)?on_/.test(text(event)))
    .map((event) => {
      const { msg, stderr } = rowAt(event, 'event_data', 'res');
      return {
        task: text(event.task),
        host: text(event.host_name) || text(rowOf(event.event_data).host),
        message: [multiline(msg), multiline(stderr)].filter(Boolean).join(': '),
      };
    });
}

async function outputOf(client: AwxClient, row: Row, signal?: AbortSignal): Promise<string> {
  const reply = await extra(client, rowOf(row.related).stdout, '?format=json', signal);
  return multiline(reply?.content).slice(-OUTPUT_TAIL);
}
