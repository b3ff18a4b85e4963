import { basename } from 'pathe';
import { isWithin } from '../folders';
import { gather, groupBy, sharing } from '../lists';
import type { NodeFacts } from '../node-facts';
import { isNamedLikeEnvironment } from './environments';

/** The nodes that evidence sets apart from others. */
export interface Side {
  readonly name: string;
  readonly nodes: readonly NodeFacts[];
  /** The folders that are its own. */
  readonly folders: readonly string[];
}

/** Sibling folders hold different meshes if they repeat an ID. Folders of one name, wherever they lie, hold one. */
export function sidesByFolder(nodes: readonly NodeFacts[], root: string): Side[] {
  const byName = groupBy(separateFolders(nodes, root), ([folder]) => basename(folder));
  return [...byName].map(([name, folders]) => ({
    name,
    nodes: folders.flatMap(([, own]) => own),
    folders: folders.map(([folder]) => folder),
  }));
}

/** The outermost folders below `parent` that are parted from a sibling, each with its nodes. */
function separateFolders(nodes: readonly NodeFacts[], parent: string): [string, NodeFacts[]][] {
  const children = groupBy(nodes, ({ source }) => childFolderOf(parent, source.path));
  // The files that lie in the folder itself are in no child.
  children.delete('');
  const repeating = foldersThatRepeatIds(children);
  const environments = [...children.keys()].filter(isNamedLikeEnvironment);
  const separate = new Set([...repeating, ...(environments.length > 1 ? environments : [])]);
  return gather(children, ([folder, own]): [string, NodeFacts[]][] => {
    if (separate.has(folder)) return [[folder, own]];
    return own.length > 1 ? separateFolders(own, folder) : [];
  });
}

function childFolderOf(parent: string, path: string): string {
  const end = path.indexOf('/', parent.length + 1);
  return end < 0 ? '' : path.slice(0, end);
}

/** Kinds are kept apart, since a folder of instances and a folder of their configurations repeat every ID. */
function foldersThatRepeatIds(children: ReadonlyMap<string, readonly NodeFacts[]>): string[] {
  if (children.size < 2) return [];
  const nodes = gather(children.values(), (own) => own);
  if (sharing(nodes, ({ id }) => id.value).length === 0) return [];
  const named = gather(children, ([folder, own]) =>
    own.filter(({ id }) => id.value).map(({ kind, id }) => ({ folder, kind, id: id.value })),
  );
  return [...groupBy(named, ({ kind }) => kind).values()].flatMap((ofKind) => {
    const repeats = [...groupBy(ofKind, ({ id }) => id).values()].filter((namesakes) => namesakes.length > 1);
    if (repeats.length === 0) return [];
    const byFolder = [...groupBy(ofKind, ({ folder }) => folder)];
    const sizes = new Map(byFolder.map(([folder, own]) => [folder, new Set(own.map(({ id }) => id)).size]));
    return repeats.flatMap((namesakes) => {
      const folders = [...new Set(namesakes.map(({ folder }) => folder))];
      // Two folders of one node each are two machines with one ID, which is a fault.
      const holdsMesh = folders.some((folder) => (sizes.get(folder) ?? 0) > 1);
      return folders.length > 1 && holdsMesh ? folders : [];
    });
  });
}

/** Where one kind of source has several scopes, such as two installer inventories, each is a mesh. */
export function sidesByScope(nodes: readonly NodeFacts[], root: string): Side[] {
  const scoped = nodes.filter(({ scope }) => scope !== undefined);
  const divided = [...groupBy(scoped, ({ kind }) => kind).values()].filter((ofKind) =>
    ofKind.some(({ scope }) => scope !== ofKind[0]?.scope),
  );
  return [...groupBy(divided.flat(), ({ scope = '' }) => scope)].map(([scope, own]) => ({
    name: isWithin(root, scope) ? scope.slice(root.length).replace(/^\//, '') : scope,
    nodes: own,
    folders: [],
  }));
}
