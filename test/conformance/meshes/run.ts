// Starts a mesh on a real receptor, and sends a job to each execution node.
import { setTimeout as sleep } from 'node:timers/promises';
import { ask, entriesOf, jobTargets, submission, withAwxNode } from './awx';
import { recall, remember } from './cache';
import type { Deployment } from './model';
import { openNetwork, type Network } from './network';

export interface Verdict {
  /** Why a job did not succeed. A mesh that works has none. */
  readonly failure?: string;
  /** Whether a slow machine could be the reason for the failure. */
  readonly isTimeout?: boolean;
  /** Whether a node exited, or a peer has no link. Jobs may still get through by another route. */
  readonly isPartlyDown: boolean;
  readonly log: string[];
}

/** Seconds to wait. A node advertises 5 s after its start and then each minute, and a failed dial is retried after 5 s. */
const QUICK = { route: 4, advertisement: 10, job: 10 };
const PATIENT = { route: 20, advertisement: 70, job: 40 };
const START_SECONDS = 120;
const POLLS_A_SECOND = 3;
const SUCCEEDED = 2;

/** A mesh spends most of its time waiting, so many can run at once. */
export const MESHES_AT_ONCE = 20;

/** Raise this after a change in how meshes are run, to set the cached verdicts aside. */
const REVISION = 1;

export async function verdictOn(deployment: Deployment, receptor: { path: string; version: string }): Promise<Verdict> {
  const whole = withAwxNode(deployment);
  const key = ['verdict', REVISION, receptor.version, whole];
  const cached = recall(key);
  if (cached) return cached;
  let verdict: Verdict;
  for (let start = 0; start < whole.starts; start++) {
    verdict = await run(whole, receptor.path, QUICK);
    if (verdict.isTimeout) verdict = await run(whole, receptor.path, PATIENT);
    if (verdict.failure) break;
  }
  return remember(key, verdict);
}

async function run(deployment: Deployment, receptor: string, limits): Promise<Verdict> {
  const network = openNetwork(receptor, deployment);
  try {
    await startNodes(deployment, network);
    const nodes = Object.keys(deployment.machines);
    const sender = nodes.find((node) => deployment.machines[node].type === 'control');
    const outcome = await runJobs(deployment, network, sender, limits);
    const isPartlyDown = nodes.some(network.hasExited) || (await lacksALink(deployment, network.socketOf(sender)));
    return { ...outcome, isPartlyDown, log: nodes.flatMap((node) => complaintsOf(node, network.logOf(node))) };
  } finally {
    await network.close();
  }
}

/** Gives the first result of `attempt`. It counts attempts, not time, so a slow machine waits longer. */
async function poll<T>(seconds: number, attempt: () => T | Promise<T>): Promise<T | undefined> {
  for (let count = 0; count < seconds * POLLS_A_SECOND; count++) {
    const result = await attempt();
    if (result) return result;
    await sleep(1000 / POLLS_A_SECOND);
  }
  return undefined;
}

const peersOf = ({ files }: Deployment, node: string) => entriesOf(files[`${node}/receptor.conf`], /-peer$/);

/** Starts each node after those that it dials, since a link that forms late misses the first advertisements. */
async function startNodes(deployment: Deployment, network: Network) {
  const dials = (from: string, to: string) =>
    peersOf(deployment, from).some(({ address }) => {
      const [host] = address.replace(/^wss?:\/\//, '').split(':');
      const machine = deployment.machines[to];
      return [machine.address, ...machine.names].includes(host.toLowerCase());
    });
  let waiting = Object.keys(deployment.machines);
  while (waiting.length > 0) {
    const ready = waiting.filter((from) => !waiting.some((to) => dials(from, to)));
    const next = ready.length > 0 ? ready : waiting;
    for (const node of next) network.start(node);
    const isSettled = (node: string) => network.hasStarted(node) || network.hasExited(node);
    const haveSettled = await poll(START_SECONDS, () => next.every(isSettled));
    if (!haveSettled) throw new Error(`receptor neither started nor exited:\n${next.map(network.logOf).join('\n')}`);
    waiting = waiting.filter((node) => !next.includes(node));
  }
}

async function askForJson(socket: string, command: object) {
  const answer = await ask(socket, command, 10);
  return answer.startsWith('{') ? JSON.parse(answer) : undefined;
}

const statusOf = (socket: string) => askForJson(socket, { command: 'status' });
const timeout = (failure: string) => ({ failure, isTimeout: true });

async function runJobs(deployment: Deployment, network: Network, sender: string, limits) {
  const targets = jobTargets(deployment);
  if (targets.length === 0) return { failure: 'there is no execution instance' };
  const nodes = Object.keys(deployment.machines);
  const idOf = (node: string) => entriesOf(deployment.files[`${node}/receptor.conf`], /^node$/)[0].id;
  if (network.hasExited(sender)) return { failure: `${sender} exited` };
  const runningIds = nodes.filter((node) => !network.hasExited(node)).map(idOf);
  const absent = targets.find((target) => !runningIds.includes(target));
  if (absent) return { failure: `no node with the id ${absent} is running` };

  const socket = network.socketOf(sender);
  const configuration = deployment.files[`${sender}/receptor.conf`];
  const outcomes = await Promise.all(targets.map((target) => runJob(socket, configuration, target, limits)));
  const failures = outcomes.filter(({ failure }) => failure);
  return failures.find(({ isTimeout }) => !isTimeout) ?? failures[0] ?? {};
}

async function runJob(socket: string, senderConfiguration: string, target: string, limits) {
  const route = await poll(limits.route, async () => (await statusOf(socket))?.RoutingTable?.[target]);
  if (!route) return timeout(`no route to ${target}`);

  const advertisement = await poll(limits.advertisement, async () =>
    (await statusOf(socket))?.Advertisements?.find(({ NodeID }) => NodeID === target),
  );
  if (!advertisement) return timeout(`${target} does not advertise`);

  const answer = await ask(socket, submission(senderConfiguration, advertisement), limits.job);
  if (!answer) return timeout(`${target} does not answer`);
  if (answer.startsWith('ERROR')) {
    return { failure: `${target} refuses the job: ${answer}`, isTimeout: /timeout|deadline/.test(answer) };
  }

  const { unitid } = JSON.parse(answer);
  const ended = await poll(limits.job, async () => {
    const unit = await askForJson(socket, { command: 'work', subcommand: 'status', unitid });
    return unit?.State >= SUCCEEDED ? unit : undefined;
  });
  if (!ended) return timeout(`the job for ${target} stays pending`);
  return ended.State === SUCCEEDED ? {} : { failure: `the job on ${target} failed: ${ended.Detail}` };
}

async function lacksALink(deployment: Deployment, socket: string) {
  const costs = (await statusOf(socket))?.KnownConnectionCosts ?? {};
  const linkEnds = Object.values(costs).flatMap((neighbours) => Object.keys(neighbours));
  const peers = Object.keys(deployment.machines).flatMap((node) => peersOf(deployment, node));
  return linkEnds.length < 2 * peers.length;
}

/** The first few distinct lines of a log that tell of trouble. */
function complaintsOf(node: string, log: string) {
  const lines = log
    .split('\n')
    .filter((line) => line && !/^(INFO|DEBUG|\s)|buffer size/.test(line))
    .map((line) => `${node}: ${line.replace(/ \d{4}\/\d\d\/\d\d \S+/, '').slice(0, 200)}`);
  return [...new Set(lines)].slice(0, 2);
}
