import {
  defineQuery,
  gather,
  groupBy,
  renderingOf,
  uniqueBy,
  type Found,
  type Project,
  type Query,
  type RuleInfo,
} from '../core';
import { meshesOf } from './build';
import { crashIn, foundBy, type Mesh, type MeshFound, type MeshRule } from './model';
import { LINK_RULES, WHOLE_MESH_RULES } from './rules';

export const MESH_RULES: readonly RuleInfo[] = [...LINK_RULES, ...WHOLE_MESH_RULES];

function run(rule: MeshRule, mesh: Mesh, project: Project): MeshFound[] {
  try {
    return Array.from(rule.check(mesh, project), (finding) => foundBy(rule, finding));
  } catch (error) {
    return mesh.nodes.slice(0, 1).map(({ sources: [facts] }) => crashIn(rule, facts, error));
  }
}

const findingsOf = (mesh: Mesh, project: Project): MeshFound[] => [
  ...gather(mesh.links, ({ findings }) => findings),
  ...WHOLE_MESH_RULES.flatMap((rule) => run(rule, mesh, project)),
];

const byPath: Query<ReadonlyMap<string, readonly Found[]>> = defineQuery({
  compute(project) {
    const all = gather(project.ask(meshesOf), (mesh) => findingsOf(mesh, project));
    // Hosts that share a template each keep their finding, so that its message can name them all.
    const keyOf = ({ source, finding }: MeshFound): unknown =>
      finding.once === undefined ? finding : `${finding.once} ${renderingOf(source)?.name ?? ''}`;
    const distinct = uniqueBy(all, keyOf);
    return groupBy(distinct, ({ source }) => source.path);
  },
});

const NONE: readonly Found[] = [];

/** What comparing nodes finds in one file. An edit elsewhere leaves a file with none untouched. */
export const meshFindings: Query<readonly Found[]> = defineQuery({
  compute: (project, path) => project.ask(byPath).get(path) ?? NONE,
});
