import { anchor, schemaBelow, validatorFor, type Related, type Schema, type Source } from '../../core';
import { entriesOf, mapValue, span, toJson, toYaml, type Json, type Value } from '../../syntax';
import { effectivePod, type Launch } from './effective';
import { isUnrendered, readPodFile } from './model';

/** Receptor's decoder drops every key that it does not know. */
function pruned(value: Value, schema: Schema | undefined): Value {
  if (value.type === 'list') return { ...value, items: value.items.map((item) => pruned(item, schema?.items)) };
  if (value.type !== 'map' || !schema?.properties) return value;
  const known = entriesOf(value).filter(({ name, key }) => key.type === 'unknown' || schemaBelow(schema, name));
  return mapValue(known.map((entry) => ({ ...entry, value: pruned(entry.value, schemaBelow(schema, entry.name)) })));
}

export interface LaunchedPod {
  readonly pod: Json;
  /** The same with its text, and the override that it comes from. */
  readonly effective: Value;
  readonly override: Value | undefined;
  /** Why AWX cannot use the override, and launches its default pod. */
  readonly ignored: Related | undefined;
}

/** The pod that AWX would launch for an override. Nothing where Jinja's statements decide its shape. */
export function launchedPod(source: Source, launch?: Launch): LaunchedPod | undefined {
  if (isUnrendered(source)) return undefined;
  const { problems, nonMappings, overrides, folded } = readPodFile(source);
  const joined = folded ? [{ at: span(0, 0), message: 'Its ">" joins its lines.' }] : [];
  const [problem] = [
    ...joined,
    ...problems,
    ...nonMappings.map((value) => ({ at: anchor(value), message: 'It is not a mapping.' })),
  ];
  const override = problem ? undefined : overrides[0]?.actual.override;
  const effective = pruned(effectivePod(override, launch), validatorFor('pod').schema);
  return {
    pod: toJson(effective),
    effective,
    override,
    ignored: problem && { source, at: problem.at, message: problem.message },
  };
}

export const launchedPodText = ({ pod }: LaunchedPod): string =>
  `# AWX fills in the job's id, its own install id, the first image, and the namespace unless one is set.\n${toYaml(pod)}`;
