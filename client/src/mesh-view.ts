import { workspace, type Disposable, type WorkspaceFolder } from 'vscode';
import type { Graph, GraphLink, GraphNode, GraphPeer, GraphPlace } from '../../server/src/protocol';
import { sharedDomain, withoutDomain } from '../../server/src/topology/domain';
import type { LanguageServer } from './language-server';
import { createRowView, ICONS, joined, Row } from './rows';
import { soon } from './ui';

const TYPE_ICONS = { control: 'server-environment', hop: 'arrow-swap', execution: 'server-process' };

/** AWX's own node and its links are in no file, so a click on them opens nothing. */
function opening({ file, line, column }: Partial<GraphPlace>): Row['command'] {
  if (file === undefined) return undefined;
  return { title: 'Open', command: 'meshwright.reveal', arguments: [{ file, line, column }] };
}

function faultOf({ starts, reachable, jobsBlocked }: GraphNode, hasBrokenLink: boolean): string | undefined {
  if (starts === false) return 'does not start';
  if (reachable === false) return hasBrokenLink ? 'unreachable · broken link' : 'unreachable';
  if (hasBrokenLink) return 'broken link';
  return jobsBlocked === 'always' ? 'jobs blocked' : undefined;
}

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
  const domain = sharedDomain(nodes.map(({ name }) => name));
  const linkRows = ({ key }: GraphNode): Row[] =>
    all
      .filter(({ fromKey, toKey }) => fromKey === key || toKey === key)
      .map((link) => {
        const dials = link.fromKey === key;
        const other = withoutDomain(dials ? (link.to ?? link.host ?? 'a templated peer') : link.from, domain);
        return new Row(dials ? `Dials ${other}` : `Dialled by ${other}`, {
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
  const isSound = (node: GraphNode): boolean => faultOf(node, troubled.has(node.key)) === undefined;
  return nodes
    .toSorted((a, b) => Number(isSound(a)) - Number(isSound(b)) || rank(a) - rank(b))
    .map((node) => {
      const { key, name, mesh, type, problem } = node;
      const fault = faultOf(node, troubled.has(key));
      const description = joined(
        fault,
        critical.has(key) && 'single point of failure',
        type,
        meshes.length > 1 && mesh,
      );
      return new Row(withoutDomain(name, domain), {
        description,
        tooltip: [name, description, problem].filter(Boolean).join('\n'),
        key,
        icon: fault ? ICONS.bad : TYPE_ICONS[type ?? 'execution'],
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
    meshes = all.filter(([, { nodes }]) => nodes.length > 0);
    redraw();
  });
  update();
  return [view, view.onDidChangeVisibility(update), language.onDidCheck(update)];
}
