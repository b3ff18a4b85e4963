import {
  cached,
  groupBy,
  hasTemplateLogic,
  templatedYamlOf,
  type EncodedModel,
  type Fault,
  type Source,
  type YamlModel,
} from '../../core';
import { goYaml2, goYaml3, load, withTemplates, type Node, type YamlFile } from '../../syntax';
import type { Coercion } from './coerce';
import { createEntry, type Entry } from './entry';
import { readList, type Outline } from './list-layout';
import { readMapping } from './mapping-layout';
import { isPluralKey } from './recognise';
import type { Layout } from './table';

export interface ReceptorConfig extends YamlModel, EncodedModel {
  readonly yaml: YamlFile;
  readonly root: Node | undefined;
  readonly layout: Layout;
  /** A mapping that can only have been meant as a list. */
  readonly lacksDashes: boolean;
  readonly entries: readonly Entry[];
  /** False where there may be entries that we cannot see, so that nothing can be called missing. */
  readonly complete: boolean;
  readonly faults: readonly Fault[];
}

const NOTHING: Outline = { drafts: [], faults: [], complete: false };
const NO_YAML = { problems: [], duplicates: [] };

/** The file name that receptor will see, as far as we can tell. A ConfigMap's key can be mounted under any. */
export const isConfFile = ({ path, embedding }: Source): boolean =>
  !embedding && /\.conf(?:\.(?:j2|example|sample))?$/.test(path);

export const readConfig: (source: Source) => ReceptorConfig = cached((source) => {
  const yaml = templatedYamlOf(source);
  const root = yaml.documents[0]?.root;
  const layout = root?.kind === 'mapping' ? 'mapping' : 'list';
  const refusal = layout === 'list' ? 'Receptor will not start.' : 'Receptor then exits, as if the file were empty.';
  const base = { source, yaml, root, layout, refusal, refusedEncodings: ['invalid'], lacksDashes: false } as const;
  if (hasTemplateLogic(source.text)) return { ...base, ...NO_YAML, entries: [], complete: false, faults: [] };

  const { value, problems, broken, duplicates } = load(yaml, withTemplates(layout === 'list' ? goYaml2 : goYaml3));
  const keys = value.type === 'map' ? [...value.entries.keys()] : [];
  const lacksDashes =
    !broken && keys.length > 0 && isConfFile(source) && !keys.some((key) => key === 'version' || isPluralKey(key));
  const read = (): Outline => {
    if (broken || lacksDashes) return NOTHING;
    if (value.type === 'map') return readMapping(source.text, value);
    return value.type === 'list' ? readList(source, value) : { ...NOTHING, complete: value.type === 'null' };
  };
  const { drafts, faults, complete } = read();
  const coercion: Coercion = { layout, duplicates: lacksDashes ? [] : [...duplicates] };
  const entries = drafts.map((draft) => createEntry(draft, coercion));
  const refusesDuplicates = layout === 'mapping' && !yaml.json && duplicates.length > 0;
  return {
    ...base,
    problems,
    duplicates: coercion.duplicates,
    refusesDuplicates,
    lacksDashes,
    entries,
    complete,
    faults,
  };
});

const byName = cached((entries: readonly Entry[]) => groupBy(entries, ({ name }) => name));

export const entriesNamed = ({ entries }: ReceptorConfig, ...names: readonly string[]): readonly Entry[] =>
  names.length === 1 ? (byName(entries).get(names.join()) ?? []) : entries.filter(({ name }) => names.includes(name));

/** What a fault in an entry leads to. The mapping format logs it, and carries on. */
export const outcome = ({ layout, name }: Entry): string =>
  layout === 'list' || name === 'node' ? 'receptor will not start' : 'receptor will start without this entry';
