import { commands, window, type Disposable } from 'vscode';
import { LiveError } from '../../server/src/live';
import { Cancelled, inert, Refusal } from './ui';

export function messageOf(error: unknown): string {
  if (error instanceof Refusal || error instanceof LiveError) return error.message;
  return `Meshwright failed: ${String(error)}`;
}

/** Runs an action, and shows its failure. It returns nothing if the action failed or was cancelled. */
export async function reported<T>(action: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof Cancelled)) void window.showErrorMessage(inert(messageOf(error)));
    return undefined;
  }
}

export const register = (handlers: Readonly<Record<string, (argument: unknown) => unknown>>): Disposable[] =>
  Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`meshwright.${name}`, (argument: unknown) => reported(() => handler(argument))),
  );
