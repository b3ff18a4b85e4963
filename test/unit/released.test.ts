import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ChosenCluster } from '../../client/src/live/cluster/chosen';
import { ConnectionStore } from '../../client/src/live/store';
import { folderWith } from '../support/folders';
import { SURFACE_FILES, surfaceOf } from '../support/surface';
import { check } from '../support/workspace';

vi.mock('vscode', () => ({ EventEmitter: vi.fn(), workspace: { isTrusted: true }, Uri: {} }));

test('every rule id, flag, command, setting and JSON field of the first release is still there', async () => {
  const released = JSON.parse(readFileSync('test/released.json', 'utf8'));
  const current = await surfaceOf(resolve('.'), folderWith(SURFACE_FILES));
  const lost = Object.entries<string[]>(released).flatMap(([part, names]) =>
    names.filter((name) => !current[part].includes(name)).map((name) => `${part}: ${name}`),
  );
  expect(lost).toEqual([]);
});

function memento(values) {
  return { get: (key) => values[key], update: async (key, value) => void (values[key] = value) };
}

test('connections and pairings of version 1 open whole, and stay whole when another is paired', async () => {
  const awx = {
    id: 'a',
    url: 'https://awx.example.com',
    name: 'prod',
    username: 'ops',
    caFile: '/ca.pem',
    insecure: true,
    writable: true,
  };
  const socket = { id: 'b', url: '/run/receptor.sock', kind: 'receptor' as const };
  const store = new ConnectionStore({
    globalState: memento({ connections: { version: 1, connections: [awx, socket] } }),
    workspaceState: memento({ pairings: { version: 1, folders: { a: 'file:///mesh/prod' } } }),
    secrets: { get: async () => 'secret' },
  } as never);
  await store.pair(socket, 'file:///mesh', 'lab');
  expect(store.all()).toEqual([awx, socket]);
  expect(await store.loginOf(awx)).toEqual({ username: 'ops', password: 'secret' });
  expect([store.folderOf(awx), store.meshOf(awx), store.meshOf(socket)]).toEqual([
    'file:///mesh/prod',
    undefined,
    'lab',
  ]);
});

test('a Kubernetes context of version 1 opens', () => {
  const globalState = memento({ kubernetes: { version: 1, files: ['/kubeconfig'], context: 'prod' } });
  expect(new ChosenCluster({ globalState } as never).stored).toEqual({
    version: 1,
    files: ['/kubeconfig'],
    context: 'prod',
  });
});

test('settings and comments of version 1 do what they did', () =>
  check(`
#- .meshwright.yml
rules:
  receptor/decimal-mode: error
  operator/*: off
ignore: [/archive/]
kinds:
  specs/*.yml: pod
receptorVersion: '1.4.9'
overrides:
  - files: [legacy/]
    receptorVersion: '1.2.3'
    rules: { receptor/unsupported-in-version: warning }
#- archive/receptor.conf
- log-level: warn
#- specs/a.yml
spek: {}
#< warning
#- legacy/receptor.conf
- local-only:
- node:
    maxidleconnectiontimeout: 60s
#   ^^^^^^^^^^^^^^^^^^^^^^^^ warning: 1.2.3
#- receptor.conf
# meshwright: ignore-file receptor/reserved-id -- a patched build
- node: localhost
- log-level: warn # meshwright: ignore receptor/invalid-value
# meshwright: ignore
- bogus: 1
- work-command: {} {# meshwright: ignore receptor/* #}
- control-service: { permissions: 660 }
#                                 ^^^ error
#- hosts.ini
[web]
; meshwright: ignore inventory
h ansible_port=x
#- other.conf
# meshwright: kind none
- tcp-peer: nowhere
`));
