import { inOtherEnvironments, partingFolders, sharing, SOURCE_KINDS, type NodeFacts } from '../core';

/** Whether two files lie in folders that hold different meshes. */
export type Rivals = (a: string, b: string) => boolean;

/** Sibling folders are rivals if both are named like environments, or if they repeat an ID and either holds several. */
export function createRivals(nodes: readonly NodeFacts[]): Rivals {
  if (sharing(nodes, ({ id }) => id.value || undefined).every((same) => sharing(same, ({ kind }) => kind).length === 0))
    return inOtherEnvironments;

  const keyOf = ({ kind, id }: NodeFacts): string => `${kind} ${id.value ?? ''}`;
  const idsIn = new Map<string, Set<string>>();
  for (const node of nodes.filter(({ id }) => id.value)) {
    const { path } = node.source;
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      const key = `${node.kind} ${path.slice(0, end)}`;
      idsIn.set(key, (idsIn.get(key) ?? new Set<string>()).add(keyOf(node)));
    }
  }
  // A folder of instances and a folder of their configurations repeat every ID, and are one mesh.
  const repeatIds = (folders: readonly string[]): boolean =>
    SOURCE_KINDS.some((kind) => {
      const [small, large] = folders
        .map((folder) => idsIn.get(`${kind} ${folder}`) ?? new Set<string>())
        .sort((a, b) => a.size - b.size);
      return small !== undefined && large !== undefined && large.size > 1 && [...small].some((id) => large.has(id));
    });
  const verdicts = new Map<string, boolean>();
  return (a, b) => {
    const folders = partingFolders(a, b);
    if (!folders) return false;
    const key = folders.join('\n');
    if (!verdicts.has(key)) verdicts.set(key, inOtherEnvironments(a, b) || repeatIds(folders));
    return verdicts.get(key) === true;
  };
}
