import { Uri, window } from 'vscode';
import { conflictsIn, downloadBundle, writeBundle } from '../../../server/src/live';
import type { Cause } from '../../../server/src/protocol';
import { Cancelled, choose, decide, Refusal, workspaceFolderChoices, working } from '../ui';
import { sourceOf, type LiveContext } from './context';
import type { AwxServer } from './servers';

const INSTALL =
  'ansible-galaxy collection install -r requirements.yml\nansible-playbook -i inventory.yml install_receptor.yml\n';

async function toReplace(conflicts: readonly string[]): Promise<readonly string[]> {
  // The user's own login is in it, and nothing else that AWX changes.
  const others = conflicts.filter((path) => !path.endsWith('/inventory.yml'));
  const choices = ['Replace All', ...(others.length < conflicts.length ? ['Keep inventory.yml'] : [])];
  const choice = await decide('These files are there already.', conflicts.join('\n'), choices);
  return choice === 'Replace All' ? conflicts : others;
}

export async function getBundle(context: LiveContext, server: AwxServer, hostname: string): Promise<void> {
  const { uri } = await choose(
    `Install Bundle of ${hostname}`,
    workspaceFolderChoices('Another folder…'),
    'Where to unpack it',
  );
  const folder = uri ?? (await window.showOpenDialog({ canSelectFolders: true, canSelectFiles: false }))?.[0];
  if (!folder) throw new Cancelled();
  const bundle = await working(`Downloading the bundle of ${hostname}`, async (signal) => {
    const { client, snapshot } = await server.fresh(signal);
    const instance = snapshot.instances.find((each) => each.hostname === hostname);
    if (!instance) throw new Refusal(`AWX no longer has ${hostname}.`);
    return downloadBundle(client, instance.id, signal);
  });
  const conflicts = await conflictsIn(folder.fsPath, bundle);
  await writeBundle(folder.fsPath, bundle, conflicts.length > 0 ? await toReplace(conflicts) : []);
  await showBundle(context, server, Uri.joinPath(folder, bundle.name), hostname);
}

async function showBundle(context: LiveContext, server: AwxServer, folder: Uri, hostname: string): Promise<void> {
  const places = await context.language.request('meshwright/checkFolder', { uri: folder.toString() });
  const blank = { evidence: [], advice: [], places: [] };
  const causes: Cause[] = [
    ...(places.length > 0 ? [{ ...blank, id: 'findings', title: 'Mend this first.', places }] : []),
    { ...blank, id: 'install', title: 'To install it, run this in its folder.', manifest: INSTALL },
  ];
  context.reports.show({
    title: `Install bundle of ${hostname}`,
    source: sourceOf(server),
    reports: [
      {
        subject: 'The bundle',
        verdict: places.length > 0 ? 'fault' : 'fine',
        summary:
          places.length > 0
            ? `has ${places.length === 1 ? 'one finding' : `${places.length} findings`}`
            : 'checks clean',
        causes,
        notes: [`It is in ${folder.fsPath}. Only you can read its private key, and git ignores that.`],
      },
    ],
    actions: [{ title: 'Check Again', run: () => showBundle(context, server, folder, hostname) }],
  });
}
