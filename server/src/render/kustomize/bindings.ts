import {
  defineQuery,
  gather,
  sameItems,
  sourcesOfKind,
  type ClusterObject,
  type Project,
  type Query,
} from '../../core';
import { get, listOf, stringOf } from '../../syntax';

/** The chart gives its AWX this name unless the values give another. */
const NAME_IN_CHART = 'awx';

/** The names of the control planes as they are written. What is built cannot be asked for while building. */
const accountNames: Query<readonly string[]> = defineQuery({
  compute(project) {
    const documents = gather(project.filesOfKind('operator'), (path) => project.documents(path));
    const planes = gather(documents, (document) => document.exported('controlPlanes', project));
    const ofChart = sourcesOfKind(project, 'helm').length > 0 ? [NAME_IN_CHART] : [];
    return [...new Set([...planes.flatMap(({ name }) => name ?? []), ...ofChart])];
  },
  same: sameItems,
});

/** Whether a file binds AWX's account to a role. That is often in a kustomization of its own, which sets the namespace. */
export function bindsAwx(project: Project, path: string): boolean {
  const documents = project.documents(path).filter(({ source }) => source.text.includes('RoleBinding'));
  if (documents.length === 0) return false;
  const names = project.ask(accountNames);
  const hasAccount = ({ value }: ClusterObject): boolean =>
    listOf(get(value, 'subjects')).some((subject) => names.includes(stringOf(get(subject, 'name')) ?? ''));
  return documents
    .filter(({ source }) => names.some((name) => source.text.includes(name)))
    .some((document) => [...document.exported('objects', project)].some(hasAccount));
}
