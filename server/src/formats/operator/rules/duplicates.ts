import { dirname } from 'pathe';
import {
  controlPlanesAround,
  defineRule,
  isSample,
  quote,
  type ControlPlane,
  type Finding,
  type Project,
  type Related,
  type Rule,
} from '../../../core';
import { get } from '../../../syntax';
import { placeOfName } from '../applied';
import { nameOfResource, namespaceOf, serversIn } from '../fields';
import type { OperatorFile, Resource } from '../model';
import { awx } from './examples';

const theOther = ({ source, at }: Pick<ControlPlane, 'source' | 'at'>): Related[] => [
  { source, at, message: 'The other definition' },
];

function inSameFile(server: Resource, earlier: readonly Resource[], name: string): Finding | undefined {
  // A platform may adopt a controller that has a resource of its own, so only resources of one kind are compared.
  const isSame = (other: Resource): boolean =>
    other.written === server.written && nameOfResource(other) === name && namespaceOf(other) === namespaceOf(server);
  const first = earlier.find(isSame);
  const isNamespaceHidden = get(server.value, 'metadata', 'namespace')?.type === 'unknown';
  if (!first || isNamespaceHidden) return undefined;
  return {
    at: placeOfName(server),
    message: `${quote(name)} is defined twice in this file. The second definition replaces the first, whose settings are lost. Merge the two.`,
    related: theOther({ source: first.source, at: placeOfName(first) }),
  };
}

function inSameFolder(server: Resource, name: string, project: Project): Finding | undefined {
  const { source, written } = server;
  const namespace = namespaceOf(server);
  if (namespace === undefined || isSample(source.path, project.root)) return undefined;
  // Two sets of values for one chart are for two clusters.
  const first = controlPlanesAround(project, source)
    .filter((other) => !other.source.rendering || !source.rendering)
    .filter((other) => other.kind === written.name && other.name === name && other.namespace === namespace)
    .filter((other) => dirname(other.source.path) === dirname(source.path) && other.source.path < source.path)
    .find((other) => !isSample(other.source.path, project.root));
  if (!first) return undefined;
  return {
    at: placeOfName(server),
    severity: 'information',
    message: `Another file in this folder defines ${quote(name)} in the namespace ${quote(namespace)} too. If both are applied, each undoes the other. Keep one.`,
    related: theOther(first),
  };
}

export const definedTwice: Rule<OperatorFile> = defineRule({
  id: 'operator/defined-twice',
  severity: 'warning',
  reason:
    'A namespace has one AWX of each name, so the definition that is applied last removes what only the other has. Two files of one folder may be alternatives, so there it is information.',
  bad: `${awx('replicas: 2')}---\n${awx('service_type: NodePort')}`,
  good: awx('replicas: 2\nservice_type: NodePort'),
  *check(file, project) {
    const servers = serversIn(file);
    for (const [index, server] of servers.entries()) {
      const name = nameOfResource(server);
      if (name === undefined) continue;
      const finding = inSameFile(server, servers.slice(0, index), name) ?? inSameFolder(server, name, project);
      if (finding) yield finding;
    }
  },
});
