import { filesFor } from '../../server/src/features';
import { AwxClient, readSnapshot } from '../../server/src/live';
import { rangeOf } from '../../server/src/workspace';
import { awxWith, LOGIN } from './awx';
import { relative, ROOT, workspaceOf } from './workspace';

/** A double with these contents, a session with it, its snapshot, and a workspace with these files. */
export async function liveWith(contents = {}, texts = {}) {
  const awx = await awxWith({ checkMs: 0, ...contents });
  const client = new AwxClient({
    url: awx.url,
    login: { token: LOGIN.token },
    verifyTls: true,
    isWritable: () => true,
  });
  const user = await client.me();
  const workspace = workspaceOf(texts);
  const locate = (place) => ({ file: relative(place.source.path), line: rangeOf(place).start.line + 1, column: 1 });
  const read = () => readSnapshot(client, user);
  return { awx, client, user, workspace, read, snapshot: await read(), files: filesFor(workspace, [ROOT], locate) };
}

/** An execution node's file, which takes signed work. */
export const workerFile = (id: string, backend: string, verifies = true) => `- node:
    id: ${id}
${backend}
- control-service:
    filename: /run/receptor.sock
- work-verification:
    publickey: /etc/receptor/work.pem
- work-command:
    worktype: ansible-runner
    command: ansible-runner
    params: worker
    allowruntimeparams: true
    verifysignature: ${verifies}
`;

export const listens = (port) => `- tcp-listener:\n    port: ${port}`;
export const dials = (address) => `- tcp-peer:\n    address: ${address}`;
