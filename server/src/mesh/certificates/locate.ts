import { basename } from 'pathe';
import {
  bestBy,
  cached,
  defineQuery,
  foldersAbove,
  groupBy,
  loadLate,
  mayShareMesh,
  type Fact,
  type NodeFacts,
  type Project,
  type Query,
  type Source,
} from '../../core';

import type * as X509 from './x509';

export interface CertificateFile {
  readonly source: Source;
  readonly leaf: X509.Certificate;
  /** The leaf, and any after it. */
  readonly all: readonly X509.Certificate[];
}

/** The project's copy of a file that a node names by its path on another machine. */
export type Locator = (node: NodeFacts, path: Fact<string> | undefined) => CertificateFile | undefined;

const pathsByName: Query<ReadonlyMap<string, readonly string[]>> = defineQuery({
  compute: (project) => groupBy(project.paths(), (path) => basename(path)),
});

const parse = cached((source: Source): CertificateFile | undefined => {
  const all = source.text.includes('BEGIN CERTIFICATE')
    ? (loadLate('x509.js') as typeof X509).readCertificates(source.text)
    : [];
  return all[0] && { source, leaf: all[0], all };
});

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function sharedEnding(a: string, b: string): number {
  const [first, second] = [a.split('/').reverse(), b.split('/').reverse()];
  const index = first.findIndex((part, at) => part !== second[at]);
  return index < 0 ? first.length : index;
}

export function createLocator(project: Project, nodes: readonly NodeFacts[]): Locator {
  const byName = project.ask(pathsByName);
  const owners = nodes.filter(({ tls }) => tls.length > 0);
  const leafNames = owners.flatMap((node) =>
    node.tls.flatMap(({ certificate }) => (certificate.value ? [{ node, name: nameOf(certificate.value) }] : [])),
  );
  const leafUsers = groupBy(leafNames, ({ name }) => name);
  let tenants: Map<string, unknown[]> | undefined;
  let homes: Set<string> | undefined;
  /** A home that holds no other node. */
  const isOwnHome = (folder: string): boolean => {
    homes ??= new Set(nodes.map(({ home }) => home));
    tenants ??= groupBy(
      nodes
        .filter(({ kind }) => kind.configuresNode)
        .flatMap(({ home }) => [...foldersAbove(`${home}/file`, project.root)]),
      (each) => each,
    );
    return homes.has(folder) && tenants.get(folder)?.length === 1;
  };
  const homeOf = (path: string): string | undefined => [...foldersAbove(path, project.root)].find(isOwnHome);
  const byHome = cached((paths: readonly string[]) => groupBy(paths, homeOf));

  return (node, fact) => {
    const written = fact?.value;
    const named = written ? byName.get(nameOf(written)) : undefined;
    if (!written || !named) return undefined;
    const isOthers = (): boolean =>
      leafUsers
        .get(nameOf(written))
        ?.some((user) => user.node !== node && mayShareMesh(project, user.node.source.path, node.source.path)) ?? false;
    const own = isOwnHome(node.home) ? byHome(named).get(node.home) : undefined;
    const candidates = own ?? (isOthers() ? [] : (byHome(named).get(undefined) ?? []));
    const visible = candidates.filter(
      (path) => mayShareMesh(project, path, node.source.path) && !project.settings(path).ignored,
    );
    const [path, tie] = bestBy(visible, (each) => sharedEnding(each, written));
    const source = path !== undefined && tie === undefined ? project.file(path) : undefined;
    return source && parse(source);
  };
}
