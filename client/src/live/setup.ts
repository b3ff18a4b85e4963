import { commands } from 'vscode';
import { baseUrl, controlEndpoint, ControlSocket, LiveError, type Login } from '../../../server/src/live';
import { messageOf } from '../commands';
import { ask, Cancelled, choose, confirm, working } from '../ui';
import type { Connections } from './connections';
import { openSession, type Server } from './servers';
import { nameOf, newConnection, type Connection } from './store';

const TITLE = 'Connect to AWX';

const problemOf =
  (parse: (typed: string) => unknown) =>
  (typed: string): string | undefined => {
    try {
      return void parse(typed);
    } catch (error) {
      return messageOf(error);
    }
  };

export async function askUrl(value?: string): Promise<string> {
  const prompt = 'The address of AWX or Ansible Automation Platform';
  const placeHolder = 'https://awx.example.com';
  return baseUrl(await ask({ title: TITLE, prompt, placeHolder, value, validateInput: problemOf(baseUrl) })).href;
}

async function askSocket(value?: string): Promise<string> {
  const typed = await ask({
    title: 'Connect to Receptor',
    prompt: "The control service's socket file, or its tcplisten address",
    placeHolder: '/var/run/receptor/receptor.sock',
    value,
    validateInput: problemOf(controlEndpoint),
  });
  return typed.trim();
}

export async function askLogin(url: string): Promise<Login> {
  const { label } = await choose(
    TITLE,
    [
      { label: 'Token', detail: 'A personal access token. Starting a health check needs one that can write.' },
      { label: 'User name and password' },
    ],
    url.startsWith('http:') ? 'How to log in. With http, the secret travels unencrypted.' : 'How to log in',
  );
  if (label === 'Token') return { token: await ask({ title: TITLE, prompt: `The token for ${url}`, password: true }) };
  const username = await ask({ title: TITLE, prompt: `The user name for ${url}` });
  return { username, password: await ask({ title: TITLE, prompt: `The password of ${username}`, password: true }) };
}

async function askTrust(connection: Connection, why: string): Promise<Connection> {
  const { label } = await choose(
    why,
    [
      { label: 'CA file', detail: "Trust the authority in a PEM file, in place of the system's." },
      { label: "The system's authorities" },
      { label: 'Do not verify', detail: 'Anyone on the network path can then read your secret.' },
    ],
    `How to verify ${new URL(connection.url).host}`,
  );
  const prompt = 'The full path of the CA file';
  const caFile =
    label === 'CA file' ? (await ask({ title: TITLE, prompt, value: connection.caFile })).trim() : undefined;
  const insecure = label === 'Do not verify' || undefined;
  if (insecure)
    await confirm(
      `Accept any certificate from ${new URL(connection.url).host}?`,
      'Anyone on the network path can then pose as it, and read your secret. The sidebar shows this for as long as it lasts.',
      'Do Not Verify',
    );
  return { ...connection, caFile, insecure };
}

/** Saves a connection only once its server has taken it. A failure leaves what was saved as it was. */
async function testAndSave(connections: Connections, draft: Connection, login?: Login): Promise<void> {
  try {
    await working(`Connecting to ${draft.url}`, (signal): Promise<unknown> =>
      login ? openSession(connections.store, draft, login, signal) : new ControlSocket(draft.url).status(signal),
    );
  } catch (error) {
    connections.noteFailure(error);
    if (!(error instanceof LiveError) || error.kind !== 'untrusted') throw error;
    const trusting = await askTrust(draft, error.message).catch((left: unknown) => {
      throw left instanceof Cancelled ? error : left;
    });
    return testAndSave(connections, trusting, login);
  }
  await connections.store.save(draft, login);
  void connections.refresh();
  await commands.executeCommand('meshwright.instances.focus');
}

export async function connect(connections: Connections): Promise<void> {
  const url = await askUrl();
  await addConnection(connections, url, await askLogin(url));
}

/** A second login to one address replaces the first. */
export async function addConnection(connections: Connections, url: string, login: Login): Promise<void> {
  const known = connections.store.all().find((each) => each.url === url);
  await testAndSave(connections, known ?? newConnection({ url }), login);
}

export async function connectReceptor(connections: Connections): Promise<void> {
  const url = await askSocket();
  const known = connections.store.all().find((each) => each.url === url);
  await testAndSave(connections, known ?? newConnection({ kind: 'receptor', url }));
}

export async function editConnection(connections: Connections, { connection }: Server): Promise<void> {
  const { store } = connections;
  const { url, kind, username, caFile, insecure } = connection;
  const withStoredLogin = async (draft: Connection): Promise<void> =>
    testAndSave(connections, draft, (await store.loginOf(connection)) ?? (await askLogin(url)));
  const rename = async (): Promise<void> => {
    const name = await ask({ title: 'Edit Connection', prompt: 'Its name', value: nameOf(connection) });
    await store.save({ ...connection, name: name.trim() });
    await connections.refresh();
  };
  const move = async (): Promise<void> => {
    if (kind) return testAndSave(connections, { ...connection, url: await askSocket(url) });
    const next = await askUrl(url);
    if (new URL(next).origin === new URL(url).origin) return withStoredLogin({ ...connection, url: next });
    // All that was allowed for the old origin is asked again.
    const { id, name } = connection;
    return testAndSave(connections, { id, name, url: next }, await askLogin(next));
  };
  const awxOnly = [
    {
      label: 'Writes',
      description: connection.writable ? 'allowed' : 'off',
      run: () => setWritable(connections, connection, !connection.writable),
    },
    {
      label: 'Login',
      description: username ?? 'token',
      run: async () => testAndSave(connections, connection, await askLogin(url)),
    },
    {
      label: 'Certificate',
      description: insecure ? 'not verified' : (caFile ?? "the system's authorities"),
      run: async () => withStoredLogin(await askTrust(connection, 'Edit Connection')),
    },
  ];
  const choice = await choose('Edit Connection', [
    { label: 'Name', description: nameOf(connection), run: rename },
    { label: 'Address', description: url, run: move },
    ...(kind ? [] : awxOnly),
  ]);
  await choice.run();
}

export async function setWritable(connections: Connections, connection: Connection, writable: boolean): Promise<void> {
  if (writable)
    await confirm(
      `Allow changes to ${nameOf(connection)}?`,
      `This connection to ${connection.url} is read-only. With writes on, each change is still shown before it is made.`,
      'Allow Writes',
    );
  await connections.store.setWritable(connection, writable);
  connections.sync();
  void connections.refresh();
}

export async function disconnect(connections: Connections, { connection }: Server): Promise<void> {
  await connections.store.remove(connection);
  connections.sync();
}
