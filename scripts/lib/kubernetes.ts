import { spawn, type ChildProcess } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { condaTool } from './tools';

export interface Answer {
  readonly status: number;
  readonly body: string;
  readonly warnings: readonly string[];
}

export interface Cluster {
  readonly url: string;
  readonly folder: string;
  /** A request as the administrator. */
  send(method: string, path: string, body?: string, type?: string): Promise<Answer>;
  stop(): Promise<void>;
}

export const ADMIN_TOKEN = 'admin-token';

async function freePorts(amount: number): Promise<number[]> {
  const servers = Array.from({ length: amount }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function end(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, 'exit');
}

/** A real etcd and kube-apiserver on loopback. Pods are decoded, validated and admitted, but never start. */
export async function startCluster(flags: readonly string[] = []): Promise<Cluster> {
  const folder = mkdtempSync(join(tmpdir(), 'meshwright-cluster-'));
  const [clientPort, peerPort, port] = await freePorts(3);
  const clientUrl = `http://127.0.0.1:${clientPort}`;
  const peerUrl = `http://127.0.0.1:${peerPort}`;
  const url = `https://127.0.0.1:${port}`;
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeFileSync(join(folder, 'sa.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
  writeFileSync(join(folder, 'tokens.csv'), `${ADMIN_TOKEN},admin,1,system:masters\n`);
  const start = (program: string, args: readonly string[]): ChildProcess =>
    spawn(join(condaTool('kubernetes'), 'bin', program), args, { cwd: folder, stdio: 'ignore' });
  const etcd = start('etcd', [
    '--data-dir=etcd',
    `--listen-client-urls=${clientUrl}`,
    `--advertise-client-urls=${clientUrl}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
  ]);
  const apiServer = start('kube-apiserver', [
    `--etcd-servers=${clientUrl}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${port}`,
    '--endpoint-reconciler-type=none',
    '--cert-dir=certs',
    '--token-auth-file=tokens.csv',
    '--authorization-mode=RBAC',
    '--service-account-issuer=https://kubernetes.default.svc',
    '--service-account-key-file=sa.key',
    '--service-account-signing-key-file=sa.key',
    '--service-cluster-ip-range=10.43.0.0/16',
    '--allow-privileged=true',
    ...flags,
  ]);
  const cluster: Cluster = {
    url,
    folder,
    async send(method, path, body, type = 'application/json') {
      const headers = { Authorization: `Bearer ${ADMIN_TOKEN}`, 'Content-Type': type };
      const ca = readFileSync(join(folder, 'certs/apiserver.crt'));
      const sent = request(url + path, { method, headers, ca }).end(body);
      const [response] = (await once(sent, 'response')) as [IncomingMessage];
      return {
        status: response.statusCode ?? 0,
        body: await text(response),
        warnings: response.headersDistinct.warning ?? [],
      };
    },
    async stop() {
      await end(apiServer);
      await end(etcd);
      rmSync(folder, { recursive: true, force: true });
    },
  };
  for (let tries = 0; tries < 240; tries++) {
    const answer = await cluster.send('GET', '/readyz').catch(() => undefined);
    if (answer?.status === 200) return cluster;
    await setTimeout(250);
  }
  await cluster.stop();
  throw new Error('kube-apiserver was not ready within a minute.');
}
