import { defineQuery, groupBy, type Found, type Query, type RuleInfo } from '../core';
import { meshOf } from './build';
import { LINK_RULES, WHOLE_MESH_RULES } from './rules';

export const MESH_RULES: readonly RuleInfo[] = [...LINK_RULES, ...WHOLE_MESH_RULES];

const byPath: Query<ReadonlyMap<string, readonly Found[]>> = defineQuery({
  compute(project) {
    const mesh = project.ask(meshOf);
    const all = [
      ...mesh.links.flatMap(({ fault }) => fault ?? []),
      ...WHOLE_MESH_RULES.flatMap((rule) => [...rule.check(mesh)].map((finding) => ({ rule, finding }))),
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
