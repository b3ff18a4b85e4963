import { Uri } from 'vscode';
import type { InstanceGroup } from '../../../../server/src/protocol';
import { Refusal } from '../../ui';
import type { Connections } from '../connections';
import type { AwxServer } from '../servers';

export const LIVE_SCHEME = 'meshwright-live';

/** The last part is what the tab shows. The language server and package.json know a live pod spec by this shape. */
export function podSpecUri(server: AwxServer, group: InstanceGroup): Uri {
  const title = `${server.name} · ${group.name}`.replace(/[/\\]/g, '_');
  return Uri.from({ scheme: LIVE_SCHEME, path: `/${server.connection.id}/${group.id}/${title}.pod-spec.yaml` });
}

/** The read-only left side of a comparison. */
export const awxSideOf = (uri: Uri): Uri => uri.with({ query: 'awx' });

export const isEditable = (uri: Uri): boolean => uri.scheme === LIVE_SCHEME && uri.query === '';

export function groupAt(connections: Connections, uri: Uri): { server: AwxServer; groupId: number } {
  const [, connectionId, groupId, title] = uri.path.split('/');
  const server = connections.awx.find(({ connection }) => connection.id === connectionId);
  if (!server || !title) throw new Refusal('The connection of this pod spec has been removed.');
  return { server, groupId: Number(groupId) };
}
