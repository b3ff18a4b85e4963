// Gives seeded edits of valid configurations to Meshwright and to a real receptor. See docs/testing.md.
import { execFileSync, spawn } from 'node:child_process';
import { createPublicKey } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { filesFor, graphOf } from '../../server/src/features';
import { nodeDisk, Workspace } from '../../server/src/workspace';
import { newFolder, writeFiles } from '../support/files';
import { configurations } from './edits';

/** Reasons that lie on the machine, not in the text. */
const UNSEEN =
  /no such file|lookup \S+|cannot assign requested|not found in certificate|\S does not exist|is a directory|failed to find any PEM/;

const SETTLE_MS = 2500;

/** Each run gets a network namespace of its own, with nothing but loopback. */
const isolated = (receptor: string, ...args: string[]) => [
  '--map-root-user',
  '--net',
  'sh',
  '-c',
  'ip link set lo up && exec "$0" "$@"',
  receptor,
  ...args,
];

function makeKeys(receptor: string, home: string) {
  const run = (...args: string[]) =>
    execFileSync('unshare', isolated(receptor, ...args), { cwd: home, encoding: 'utf8' });
  run('--cert-init', 'commonname=CA', 'bits=2048', 'outcert=ca.crt', 'outkey=ca.key');
  run('--cert-makereq', 'commonname=node1', 'bits=2048', 'nodeid=node1', 'outreq=node.req', 'outkey=node.key');
  run('--cert-signreq', 'req=node.req', 'cacert=ca.crt', 'cakey=ca.key', 'outcert=node.crt', 'verify=true');
  writeFileSync(
    join(home, 'public.pem'),
    createPublicKey(readFileSync(join(home, 'node.key'))).export({ type: 'spki', format: 'pem' }),
  );
}

async function judge(receptor: string, folder: string, { layout, text }) {
  const name = layout === 'list' ? 'receptor.conf' : 'receptor.yaml';
  const cwd = writeFiles(folder, { [name]: text });
  const workspace = new Workspace(nodeDisk(cwd), cwd);
  const findings = workspace.diagnostics(join(cwd, name));
  const [node] = graphOf(filesFor(workspace, [cwd], () => ({ file: name, line: 1, column: 1 }))).nodes;
  const isStopped = node ? node.starts === false : findings.some(({ effect }) => effect?.kind === 'stops-node');
  // The mapping format takes settings from the environment too, and npm sets NODE.
  const child = spawn('unshare', isolated(receptor, ...(layout === 'list' ? [] : ['--config-v2']), '--config', name), {
    cwd,
    env: { PATH: process.env.PATH, TMPDIR: cwd },
  });
  let log = '';
  let started = false;
  const stop = () => (started = child.exitCode === null && child.kill('SIGKILL'));
  let timer = setTimeout(stop, SETTLE_MS);
  const listen = (chunk) => {
    log += chunk;
    if (!String(chunk).includes('Initialization complete')) return;
    clearTimeout(timer);
    timer = setTimeout(stop, 200);
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', listen);
  await once(child, 'close');
  clearTimeout(timer);
  const verdict = verdictOf(started, isStopped, log);
  if (verdict === 'false alarm' || verdict === 'missed') {
    const ours = findings.map(({ message }) => `we: ${message}\n`).join('');
    console.log(`--- ${verdict}\n${text}${ours}receptor: ${log.trim().split('\n').slice(0, 3).join('\n')}\n`);
  }
  return verdict;
}

function verdictOf(started: boolean, isStopped: boolean, log: string) {
  if (started) return isStopped ? 'false alarm' : 'accepted';
  if (isStopped) return 'caught';
  return UNSEEN.test(log) ? 'unseen' : 'missed';
}

export async function compareFiles(receptor, { amount = 1000, seed }) {
  const home = newFolder();
  makeKeys(receptor.path, home);
  const distinct = new Map(
    fc
      .sample(configurations, { seed: Number(seed), numRuns: amount * 3, unbiased: true })
      .map((each) => [each.text, each]),
  );
  const verdicts = await pLimit(4).map([...distinct.values()].slice(0, amount), (each, index) =>
    judge(receptor.path, join(home, String(index)), each),
  );

  rmSync(home, { recursive: true, force: true });

  const [caught, missed, unseen, accepted, alarms] = ['caught', 'missed', 'unseen', 'accepted', 'false alarm'].map(
    (kind) => verdicts.filter((each) => each === kind).length,
  );
  console.log(` ${verdicts.length} edits`);
  console.log(
    `refused: ${caught + missed}, of which we say so for ${caught}; ${unseen} more for a reason outside the text`,
  );
  console.log(`started: ${accepted + alarms}, of which we say the opposite for ${alarms}`);
  const isSpread = Math.min(caught + missed, accepted + alarms) >= verdicts.length / 4;
  return isSpread && alarms === 0 && caught >= 0.99 * (caught + missed);
}
