import { findAwx, listMeshIngresses, observeIngress, readAdminPassword } from '../../../../server/src/live';
import type { AwxResource, Look, MeshIngress } from '../../../../server/src/protocol';
import { Row } from '../../rows';
import { choose, decide, Refusal, working } from '../../ui';
import type { LiveContext } from '../context';
import { addConnection, askLogin, askUrl } from '../setup';
import type { Resource } from './view';

async function pick<T extends Resource>(
  row: unknown,
  kind: string,
  list: () => Promise<Look<readonly T[]>>,
): Promise<T> {
  const target = row instanceof Row ? (row as Row<T>).options.target : undefined;
  if (target) return target;
  const look = await list();
  if (look === 'denied') throw new Refusal(`This login may not list ${kind} resources.`);
  if (look === 'missing' || look.found.length === 0) throw new Refusal(`The cluster has no ${kind} resource.`);
  return (
    await choose(
      `Which ${kind}?`,
      look.found.map((each) => ({ label: each.name, description: each.namespace, each })),
    )
  ).each;
}

export async function connectFromCluster({ cluster: chosen, connections }: LiveContext, row: unknown): Promise<void> {
  const cluster = await chosen.open();
  const awx = await pick<AwxResource>(row, 'AWX or controller', () => findAwx(cluster));
  const url = await askUrl(awx.url);
  const detail = `It is in the Secret ${awx.namespace}/${awx.passwordSecret}. It would be sent to ${url}, and kept in the editor's secret storage.`;
  const question = `Read the password of ${awx.adminUser} from the cluster?`;
  const choice = await decide(question, detail, ['Read It', 'Use My Own Login']);
  const login =
    choice === 'Read It'
      ? { username: awx.adminUser, password: await readAdminPassword(cluster, awx) }
      : await askLogin(url);
  await addConnection(connections, url, login);
}

export async function checkIngress(
  { cluster: chosen, connections, language, reports }: LiveContext,
  row: unknown,
): Promise<void> {
  const cluster = await chosen.open();
  const ingress = await pick<MeshIngress>(row, 'mesh ingress', () => listMeshIngresses(cluster));
  const server =
    connections.awx.length > 0
      ? await connections.pick(connections.awx, undefined, `Which Is the AWX ${ingress.awx}?`)
      : undefined;
  const [facts, reading] = await working(`Checking ${ingress.name}`, (signal) =>
    Promise.all([observeIngress(cluster, ingress, signal), server?.fresh(signal).catch(() => undefined)]),
  );
  const report = await language.request('meshwright/diagnoseIngress', {
    facts,
    ...(reading && server?.liveOf(reading)),
  });
  reports.show({
    title: `Health of ${ingress.name}`,
    source: reading && `Compared with ${server?.name ?? ''}`,
    reports: [report],
  });
}
