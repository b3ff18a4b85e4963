import { anchor, schemaBelow, validatorFor, type Lookalike, type Related, type Schema, type Source } from '../../core';
import { entriesOf, mapValue, span, toJson, toYaml, type Json, type Value } from '../../syntax';
import { effectivePod, type Launch } from './effective';
import { readPodFile, templateGapOf, type PodFile } from './model';

/** Receptor's decoder drops every key that it does not know. */
function pruned(value: Value, schema: Schema | undefined): Value {
  if (value.type === 'list') return { ...value, items: value.items.map((item) => pruned(item, schema?.items)) };
  if (value.type !== 'map' || !schema?.properties) return value;
  const known = entriesOf(value).filter(({ name, key }) => key.type === 'unknown' || schemaBelow(schema, name));
  return mapValue(known.map((entry) => ({ ...entry, value: pruned(entry.value, schemaBelow(schema, entry.name)) })));
}

export interface LaunchedPod {
  readonly pod: Json;
  /** The same pod, with the place of each part in the text. */
  readonly effective: Value;
  readonly override: Value | undefined;
  /** Why AWX cannot use the override, and launches its default pod. */
  readonly ignored: Related | undefined;
  /** The pasted character that changes the pod, where AWX still uses a part of the override. */
  readonly damaged: Related | undefined;
}

/** The pod that AWX would launch for an override. Nothing where a template decides its shape. */
export function launchedPod(source: Source, launch?: Launch): LaunchedPod | undefined {
  if (templateGapOf(source)) return undefined;
  const file = readPodFile(source);
  const ignored = whyIgnored(file);
  const override = ignored ? undefined : (file.paste?.override ?? file.overrides[0]?.actual.override);
  const effective = pruned(effectivePod(override, launch), validatorFor('pod').schema);
  return { pod: toJson(effective), effective, override, ignored, damaged: ignored ? undefined : whyDamaged(file) };
}

function whyIgnored({ source, folded, paste, pasteDamage, problems, nonMappings }: PodFile): Related | undefined {
  if (folded) return { source, at: span(0, 0), message: 'Its ">" joins its lines.' };
  const [character] = pasteDamage;
  if (character && !paste?.override) return { source, at: character.at, message: describePasted(character) };
  const [problem] = problems;
  if (problem) return { source, at: problem.at, message: problem.message };
  const [nonMapping] = nonMappings;
  return nonMapping && { source, at: anchor(nonMapping), message: 'It is not a mapping.' };
}

function whyDamaged({ source, pasteDamage: [character], refusal }: PodFile): Related | undefined {
  return character && { source, at: character.at, message: `${describePasted(character)} ${refusal}` };
}

const describePasted = ({ name }: Lookalike): string => `It has ${name}, which YAML takes for ordinary text.`;

export function launchedPodText({ pod, damaged }: LaunchedPod): string {
  const warning = damaged ? `# This is NOT the pod that the pod spec seems to describe. ${damaged.message}\n` : '';
  const note =
    "# AWX fills in the job's id, its own install id, the first image, and the namespace unless one is set.\n";
  return warning + note + toYaml(pod);
}
