import { workspace, type Disposable, type WorkspaceFolder } from 'vscode';
import type { Graph, GraphLink, GraphNode, GraphPeer, GraphPlace } from '../../server/src/protocol';
import type { LanguageServer } from './language-server';
import { createRowView, ICONS, joined, Row } from './rows';
import { soon } from './ui';

const TYPE_ICONS = { control: 'server-environment', hop: 'arrow-swap', execution: 'server-process' };

const opening = ({ file, line, column }: Partial<GraphPlace>): Row['command'] => ({
  title: 'Open',
  command: 'meshwright.reveal',
  arguments: [{ file, line, column }],
});

function nodeRows({
  meshes,
  nodes,
  links,
  brokenLinks,
  uncertainLinks,
  outsidePeers,
  singlePointsOfFailure,
}: Graph): Row[] {
  const broken = new Set<GraphPeer>(brokenLinks);
  const troubled = new Set(brokenLinks.map(({ fromKey }) => fromKey));
  const critical = new Set(singlePointsOfFailure.map(({ key }) => key));
  const all: (GraphPeer & Partial<GraphLink>)[] = [...links, ...brokenLinks, ...uncertainLinks, ...outsidePeers];
  const linked = new Set(all.flatMap(({ fromKey, toKey }) => [fromKey, toKey]));
  const linkRows = ({ key }: GraphNode): Row[] =>
    all
      .filter(({ fromKey, toKey }) => fromKey === key || toKey === key)
      .map((link) => {
        const dials = link.fromKey === key;
        return new Row(dials ? `Dials ${link.to ?? link.host ?? 'a templated peer'}` : `Dialled by ${link.from}`, {
          description: joined(
            broken.has(link) && 'broken',
            [link.protocol, link.port].join(' ').trim(),
            !link.to && 'not in these files',
          ),
          tooltip: link.problem,
          icon: broken.has(link) ? ICONS.bad : dials ? 'arrow-right' : 'arrow-left',
          command: opening(link),
        });
      });
  const rank = ({ type }: GraphNode): number => Object.keys(TYPE_ICONS).indexOf(type ?? 'execution');
  return nodes
    .toSorted((a, b) => rank(a) - rank(b))
    .map((node) => {
      const { key, name, mesh, type, starts, problem, reachable } = node;
      return new Row(name, {
        tooltip: problem,
        key,
        description: joined(
          meshes.length > 1 && mesh,
          type,
          starts === false ? 'does not start' : reachable === false && 'unreachable',
          troubled.has(key) && 'broken link',
          critical.has(key) && 'single point of failure',
        ),
        icon: reachable === false || troubled.has(key) ? ICONS.bad : TYPE_ICONS[type ?? 'execution'],
        command: opening(node),
        children: linked.has(key) ? () => linkRows(node) : undefined,
      });
    });
}

/** The nodes that the files define. */
export function createMeshView(language: LanguageServer): Disposable[] {
  let meshes: (readonly [WorkspaceFolder, Graph])[] = [];
  const roots = (): Row[] =>
    meshes.flatMap(([{ name }, graph]) =>
      meshes.length > 1 ? new Row(name, { open: true, children: () => nodeRows(graph) }) : nodeRows(graph),
    );
  const [view, redraw] = createRowView('meshwright.mesh', roots);
  const update = soon(async () => {
    if (!view.visible) return;
    const all = await Promise.all(
      (workspace.workspaceFolders ?? []).map(
        async (folder) =>
          [folder, await language.request('meshwright/graph', { folder: folder.uri.toString() })] as const,
      ),
    );
    const found = all.filter(([, { nodes }]) => nodes.length > 0);
    if (JSON.stringify(found) === JSON.stringify(meshes)) return;
    meshes = found;
    redraw();
  });
  update();
  return [view, view.onDidChangeVisibility(update), language.onDidCheck(update)];
}
