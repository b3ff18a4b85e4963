import { Disposable, Uri, window, workspace } from 'vscode';
import { ago } from '../../../server/src/live';
import type { Pairing, Requests } from '../../../server/src/protocol';
import { Cancelled, choose, currentFolder, Refusal, tell, working, workspaceFolderChoices } from '../ui';
import type { LiveContext } from './context';
import type { AwxServer } from './servers';

const AGEING_MS = 60_000;

const pairingsOf = (servers: readonly AwxServer[]): Pairing[] =>
  servers.flatMap(({ folder, name, reading, readAt }) =>
    folder !== undefined && reading && readAt !== undefined
      ? [{ folder, name, age: ago(Date.now() - readAt), snapshot: reading.snapshot }]
      : [],
  );

/** Keeps the language server's snapshots, and the ages that its findings show, current. */
export function feedDrift({ connections, language }: LiveContext): Disposable[] {
  let sent: readonly Pairing[] = [];
  const send = (): void => {
    const pairings = pairingsOf(connections.awx);
    const isSame = (pairing: Pairing, index: number): boolean =>
      (['folder', 'name', 'age', 'snapshot'] as const).every((field) => pairing[field] === sent[index]?.[field]);
    if (pairings.length === sent.length && pairings.every(isSame)) return;
    sent = pairings;
    // A server that has just died gets them when it is back.
    language.request('meshwright/pair', { pairings }).catch(() => undefined);
  };
  const ageing = setInterval(send, AGEING_MS);
  for (const server of connections.awx) if (server.folder !== undefined) void server.refresh();
  return [
    connections.onDidChange(send),
    language.onDidRestart(() => {
      sent = [];
      send();
    }),
    new Disposable(() => clearInterval(ageing)),
  ];
}

async function pickFolder(): Promise<Uri> {
  const { uri } = await choose(
    'Pair with a Folder',
    workspaceFolderChoices('A subfolder…'),
    'The folder that has the files of this mesh',
  );
  const options = { canSelectFolders: true, canSelectFiles: false, defaultUri: currentFolder() };
  const folder = uri ?? (await window.showOpenDialog(options))?.[0];
  if (!folder) throw new Cancelled();
  if (!workspace.getWorkspaceFolder(folder)) throw new Refusal('That folder is outside this workspace.');
  return folder;
}

export async function pair({ connections, language }: LiveContext, server: AwxServer, given: unknown): Promise<void> {
  const folder = given instanceof Uri ? given : await pickFolder();
  await connections.store.pair(server.connection, folder.toString());
  await working(`Reading ${server.name}`, (signal) => server.fresh(signal));
  const pairings = pairingsOf(connections.awx);
  const fits: Requests['meshwright/pair']['result'] = await language.request('meshwright/pair', { pairings });
  const fit = fits[pairings.findIndex(({ snapshot }) => snapshot === server.reading?.snapshot)];
  if (fit?.isAmbiguous)
    throw new Refusal(
      `That folder holds several meshes that fit ${server.name} equally well. Pair the subfolder of one.`,
    );
  tell(`Paired, with ${fit?.nodes ?? 0} nodes in the files. Where they differ from ${server.name}, the line says so.`);
}

export async function unpair({ connections }: LiveContext, server: AwxServer): Promise<void> {
  await connections.store.pair(server.connection, undefined);
  await connections.refresh();
}
