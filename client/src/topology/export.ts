import { commands, Uri, window, workspace } from 'vscode';
import type { MeshId } from '../../../server/src/protocol';
import { currentFolder, inert } from '../ui';

/** Asks where to save a picture, and says when it is saved. */
export async function saveSvg(svg: string, nodes: number, mesh: MeshId | undefined): Promise<void> {
  const own = mesh && workspace.getWorkspaceFolder(Uri.parse(mesh.folder));
  const folder = own?.uri ?? currentFolder();
  const defaultUri = folder && Uri.joinPath(folder, 'topology.svg');
  const file = await window.showSaveDialog({ defaultUri, title: 'Export the Topology', filters: { SVG: ['svg'] } });
  if (!file) return;
  await workspace.fs.writeFile(file, Buffer.from(svg));
  const amount = nodes === 1 ? '1 node' : `${nodes} nodes`;
  const message = `Saved the topology, with ${amount}, as ${workspace.asRelativePath(file)}.`;
  const choice = await window.showInformationMessage(inert(message), 'Open');
  if (choice) await commands.executeCommand('vscode.open', file);
}
