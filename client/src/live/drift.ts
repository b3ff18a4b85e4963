import { Disposable } from 'vscode';
import { ago } from '../../../server/src/live';
import type { Pairing } from '../../../server/src/protocol';
import type { LiveContext } from './context';
import type { AwxServer } from './servers';

const AGEING_MS = 60_000;

export const pairingsOf = (servers: readonly AwxServer[]): Pairing[] =>
  servers.flatMap(({ folder, mesh, name, reading, readAt }) =>
    folder !== undefined && reading && readAt !== undefined
      ? [{ folder, mesh, name, age: ago(Date.now() - readAt), snapshot: reading.snapshot }]
      : [],
  );

/** Keeps the language server's snapshots, and the ages that its findings show, current. */
export function feedDrift({ connections, language }: LiveContext): Disposable[] {
  let sent: readonly Pairing[] = [];
  const send = (): void => {
    const pairings = pairingsOf(connections.awx);
    const isSame = (pairing: Pairing, index: number): boolean =>
      (['folder', 'mesh', 'name', 'age', 'snapshot'] as const).every(
        (field) => pairing[field] === sent[index]?.[field],
      );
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
