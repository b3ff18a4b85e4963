import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, folderWith } from '../support/folders';

function start(command: string, env = {}) {
  const child = spawn(process.execPath, [CLI, ...command.split(' ')], { cwd: folderWith(), env });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.on('error', () => undefined);
  return child;
}

describe.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGTERM'] as const)('%s ends', (signal) => {
  test.each(['instances', 'health', 'why', 'drift', 'graph --live'])(
    '%s while AWX does not answer',
    async (command) => {
      const server = createServer((socket) => socket.on('error', () => undefined).resume()).listen(0, '127.0.0.1');
      onTestFinished(() => void server.close());
      await once(server, 'listening');
      const { port } = server.address() as AddressInfo;
      const child = start(command, { CONTROLLER_HOST: `http://127.0.0.1:${port}`, CONTROLLER_OAUTH_TOKEN: 'a' });
      await once(server, 'connection');
      child.kill(signal);
      expect(await once(child, 'exit')).toEqual([null, signal]);
    },
  );

  test.each(['pod -', 'why -', 'graph -'])('%s while it waits for input', async (command) => {
    const child = start(command);
    // This is more than a pipe holds, so the write ends only once the command is reading.
    await new Promise((done) => child.stdin.write(Buffer.alloc(2 ** 22, '\n'), done));
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual([null, signal]);
  });
});
