import { window, type CancellationToken } from 'vscode';
import { baseUrl, LiveError, type Login } from '../../../server/src/live';

const TITLE = 'Connect to AWX';

function urlProblem(typed: string): string | undefined {
  try {
    baseUrl(typed);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

export async function askUrl(previous?: string): Promise<string | undefined> {
  const typed = await window.showInputBox({
    title: TITLE,
    prompt: 'The address of AWX or Ansible Automation Platform',
    placeHolder: 'https://awx.example.com',
    value: previous,
    ignoreFocusOut: true,
    validateInput: urlProblem,
  });
  return typed === undefined ? undefined : baseUrl(typed).href;
}

export async function askLogin(url: string): Promise<Login | undefined> {
  const ask = (prompt: string, password: boolean): Thenable<string | undefined> =>
    window.showInputBox({
      title: TITLE,
      prompt,
      password,
      ignoreFocusOut: true,
      validateInput: (text) => (text ? undefined : 'This cannot be empty.'),
    });
  const method = await window.showQuickPick(
    [
      { label: 'Token', detail: 'A personal access token. Starting a health check needs one that can write.' },
      { label: 'User name and password' },
    ],
    {
      title: TITLE,
      placeHolder: url.startsWith('http:')
        ? 'How to log in. With http, the secret travels unencrypted.'
        : 'How to log in',
      ignoreFocusOut: true,
    },
  );
  if (method?.label === 'Token') {
    const token = await ask(`The token for ${url}`, true);
    return token === undefined ? undefined : { token };
  }
  const username = method && (await ask(`The user name for ${url}`, false));
  const password = username === undefined ? undefined : await ask(`The password of ${username}`, true);
  return username === undefined || password === undefined ? undefined : { username, password };
}

export const messageOf = (error: unknown): string =>
  error instanceof LiveError ? error.message : `Meshwright failed: ${String(error)}`;

/** Notifications turn `[text](target)` into a link, which a server's text must never become. */
export const inert = (text: string): string => text.replaceAll('](', ']\u200b(');

export function signalOf(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}
