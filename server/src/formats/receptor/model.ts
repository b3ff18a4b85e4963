import {
  asItLooks,
  cached,
  groupBy,
  hiddenValueGaps,
  pasteDamageIn,
  pasteGaps,
  STOPS_NODE,
  syntaxGaps,
  templatedYamlOf,
  templateLogicGap,
  templateLogicIn,
  UNKNOWN_EFFECT,
  yamlOf,
  type EncodedModel,
  type Fault,
  type Gap,
  type PastedModel,
  type Source,
  type YamlModel,
} from '../../core';
import {
  get,
  goYaml2,
  goYaml3,
  load,
  stringOf,
  withTemplates,
  type Node,
  type Value,
  type YamlFile,
} from '../../syntax';
import type { Coercion } from './coerce';
import { createEntry, type Entry } from './entry';
import { readList, type ReadEntries } from './list-layout';
import { readMapping } from './mapping-layout';
import { isPluralKey } from './recognise';
import type { Layout } from './table';

export interface ReceptorConfig extends YamlModel, EncodedModel, PastedModel {
  readonly yaml: YamlFile;
  readonly root: Node | undefined;
  readonly layout: Layout;
  /** A mapping that can only have been meant as a list. */
  readonly lacksDashes: boolean;
  readonly entries: readonly Entry[];
  /** False where there may be entries that we cannot see, so that nothing can be called missing. */
  readonly complete: boolean;
  readonly faults: readonly Fault[];
  readonly gaps: readonly Gap[];
  /** The node's ID in a file that receptor cannot read, as far as that can be made out. */
  readonly meantId?: string | undefined;
}

const WILL_NOT_START = 'Receptor will not start.';
const NOTHING: ReadEntries = { drafts: [], faults: [], complete: false };
const UNREAD = { problems: [], duplicates: [], entries: [], complete: false, faults: [] };

/** The file name that receptor will see, as far as we can tell. A ConfigMap's key can be mounted under any. */
export const isConfFile = ({ path, embedding }: Source): boolean =>
  !embedding && /\.conf(?:\.(?:j2|example|sample))?$/.test(path);

export const readConfig: (source: Source) => ReceptorConfig = cached((source) => {
  const yaml = templatedYamlOf(source);
  const root = yaml.documents[0]?.root;
  const layout = root?.kind === 'mapping' ? 'mapping' : 'list';
  const refusal = layout === 'list' ? WILL_NOT_START : 'Receptor then exits, as if the file were empty.';
  const base = {
    source,
    yaml,
    root,
    layout,
    refusal,
    refusalEffect: STOPS_NODE,
    refusedEncodings: ['invalid'],
    lacksDashes: false,
    pasteDamage: [],
  } as const;
  const logic = templateLogicIn(source);
  if (logic) return { ...base, ...UNREAD, gaps: [templateLogicGap(logic)] };

  const { value, problems, broken, duplicates } = load(yaml, withTemplates(layout === 'list' ? goYaml2 : goYaml3));
  const pasteDamage = pasteDamageIn(source);
  if (pasteDamage.length > 0) {
    const meant = load(yamlOf(asItLooks(source) ?? source), goYaml2).value;
    const pasted = { ...base, ...UNREAD, pasteDamage, meantId: idIn(meant), gaps: pasteGaps(pasteDamage) };
    // The mapping format ignores a key that it does not know.
    const isRefused = broken || meant.type === 'list' || isConfFile(source);
    if (isRefused) return { ...pasted, refusal: WILL_NOT_START };
    return { ...pasted, refusal: 'Receptor does not read this setting.', refusalEffect: UNKNOWN_EFFECT };
  }

  const lacksDashes = !broken && isConfFile(source) && isListWithoutDashes(value);
  const { drafts, faults, complete } = broken || lacksDashes ? NOTHING : readEntries(source, value);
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
    gaps: broken ? syntaxGaps(problems) : hiddenValueGaps(value),
    meantId: broken || lacksDashes ? idIn(value) : undefined,
  };
});

/** A mapping with none of the keys that only the mapping format has. */
function isListWithoutDashes(value: Value): boolean {
  if (value.type !== 'map' || value.entries.size === 0) return false;
  return ![...value.entries.keys()].some((key) => key === 'version' || isPluralKey(key));
}

function readEntries(source: Source, value: Value): ReadEntries {
  if (value.type === 'map') return readMapping(source.text, value);
  if (value.type === 'list') return readList(source, value);
  return { ...NOTHING, complete: value.type === 'null' };
}

function idIn(config: Value): string | undefined {
  const holders = config.type === 'list' ? config.items : [config];
  const [node] = holders.flatMap((holder) => get(holder, 'node') ?? []);
  return stringOf(get(node, 'id') ?? node);
}

const byName = cached((entries: readonly Entry[]) => groupBy(entries, ({ name }) => name));

export function entriesNamed({ entries }: ReceptorConfig, ...names: readonly string[]): readonly Entry[] {
  const [only] = names;
  if (only !== undefined && names.length === 1) return byName(entries).get(only) ?? [];
  return entries.filter(({ name }) => names.includes(name));
}
