import { commands, window, type Disposable } from 'vscode';
import { LiveError } from '../../server/src/live';
import { Cancelled, inert, Refusal } from './ui';

export const messageOf = (error: unknown): string =>
  error instanceof Refusal || error instanceof LiveError ? error.message : `Meshwright failed: ${String(error)}`;

export async function reported(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Cancelled)) void window.showErrorMessage(inert(messageOf(error)));
  }
}

export const register = (handlers: Readonly<Record<string, (argument: unknown) => unknown>>): Disposable[] =>
  Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`meshwright.${name}`, (argument: unknown) => reported(() => handler(argument))),
  );
