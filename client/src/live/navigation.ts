import { env, Uri } from 'vscode';
import { Refusal, reveal } from '../ui';
import type { Target } from './connections';
import type { LiveContext } from './context';
import { liveOf, type AwxServer } from './servers';

export async function goToFile(
  { language }: LiveContext,
  server: AwxServer,
  { instance, group }: Partial<Target>,
): Promise<void> {
  const name = instance ?? group ?? '';
  const live = liveOf(server.reading ?? (await server.fresh()));
  const place = await language.request('meshwright/findDefinition', {
    ...live,
    kind: instance ? 'instance' : 'group',
    name,
  });
  if (!place)
    throw new Refusal(
      `No file here defines ${name}. If several meshes do, pair ${server.name} with the folder of one.`,
    );
  await reveal(place);
}

export async function openInAwx(server: AwxServer, target: Partial<Target>): Promise<void> {
  const { client, snapshot } = server.reading ?? (await server.fresh());
  const instance = snapshot.instances.find(({ hostname }) => hostname === target.instance);
  const group = snapshot.groups.find(({ name }) => name === target.group);
  const page = instance
    ? await client.pageOf('instance', instance.id)
    : group
      ? await client.pageOf(group.isContainerGroup ? 'containerGroup' : 'group', group.id)
      : client.base;
  await env.openExternal(Uri.parse(page.href));
}
