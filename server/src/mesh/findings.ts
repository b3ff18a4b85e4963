import { defineQuery, gather, groupBy, type Found, type Query, type RuleInfo } from '../core';
import { meshOf } from './build';
import { LINK_RULES, WHOLE_MESH_RULES } from './rules';
import { crashIn, type Fault, type Mesh, type MeshRule } from './model';

export const MESH_RULES: readonly RuleInfo[] = [...LINK_RULES, ...WHOLE_MESH_RULES];

function faultsOf(rule: MeshRule, mesh: Mesh): Fault[] {
  try {
    return Array.from(rule.check(mesh), (finding) => ({ rule, finding }));
  } catch (error) {
    return mesh.nodes.slice(0, 1).map(({ sources: [facts] }) => crashIn(rule, facts, error));
  }
}

const byPath: Query<ReadonlyMap<string, readonly Found[]>> = defineQuery({
  compute(project) {
    const mesh = project.ask(meshOf);
    const all = [
      ...gather(mesh.links, ({ fault }) => (fault ? [fault] : [])),
      ...WHOLE_MESH_RULES.flatMap((rule) => faultsOf(rule, mesh)),
      ...mesh.crashes,
    ];
    const firsts = [...groupBy(all, ({ finding }) => finding.once ?? finding).values()].flatMap((same) =>
      same.slice(0, 1),
    );
    return groupBy(
      firsts.map((each) => ({ ...each, source: each.finding.source })),
      ({ source }) => source.path,
    );
  },
});

const NONE: readonly Found[] = [];

/** What comparing nodes finds in one file. An edit elsewhere leaves a file with none untouched. */
export const meshFindings: Query<readonly Found[]> = defineQuery({
  compute: (project, path) => project.ask(byPath).get(path) ?? NONE,
});
