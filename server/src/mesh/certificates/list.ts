import { groupBy, type Fact, type NodeFacts, type Project } from '../../core';
import { meshesOf } from '../build';
import type { Mesh, MeshNode } from '../model';
import { whyUnusable } from './pem';
import type { Certificate } from './x509';

/** A file that nodes name as a certificate or as their authorities. */
export interface NamedCertificate {
  /** In the project. For a file that it does not hold, the path as the nodes write it. */
  readonly path: string;
  readonly nodes: readonly string[];
  /** Empty where the file is not here, or cannot be read. */
  readonly certificates: readonly Certificate[];
  /** A clause on why there are none. */
  readonly problem: string | undefined;
}

interface Use extends Omit<NamedCertificate, 'nodes'> {
  readonly node: string;
}

function useOf({ findFile, locate }: Mesh, node: MeshNode, facts: NodeFacts, fact: Fact<string>): Use {
  const source = findFile(facts, fact);
  const certificates = locate(facts, fact)?.all ?? [];
  const use = { node: node.name, path: source?.path ?? fact.value ?? `"${fact.setting}"`, certificates };
  if (certificates.length > 0) return { ...use, problem: undefined };
  if (!source) return { ...use, problem: fact.value ? 'is not in these files' : 'is templated' };
  return { ...use, problem: whyUnusable(source, 'CERTIFICATE') ?? 'is encrypted, or is no PEM file' };
}

/** Each such file that the sources which `isMeant` picks name. */
export function certificatesOf(project: Project, isMeant: (facts: NodeFacts) => boolean): NamedCertificate[] {
  const uses = project.ask(meshesOf).flatMap((mesh) =>
    mesh.nodes.flatMap((node) =>
      node.sources.filter(isMeant).flatMap((facts) =>
        facts.tls
          .flatMap(({ certificate, authorities }) => [certificate, authorities])
          .filter(({ written, value }) => written && value !== null)
          .map((fact) => useOf(mesh, node, facts, fact)),
      ),
    ),
  );
  return [...groupBy(uses, ({ path }) => path).values()].flatMap((same) => {
    const [first] = same;
    return first ? [{ ...first, nodes: [...new Set(same.map(({ node }) => node))] }] : [];
  });
}
