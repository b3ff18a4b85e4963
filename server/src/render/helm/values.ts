import type { Place, Source } from '../../core';
import {
  bareLeaf,
  isUnknown,
  mapChildren,
  mapFrom,
  textLeaf,
  unknownLeaf,
  withFields,
  withItems,
  withValue,
  listFrom,
  dataAt,
  setAt,
  type Data,
} from '../data/data';
import { readAsYaml11 } from '../data/read';
import type { Report } from '../report';

/** One source of a chart's values. */
export interface Layer {
  readonly values: Data;
  /** The files do not show it, so it may set anything. */
  readonly isHidden?: boolean;
  /** It sets one value, as `--set` does. A number in the path is an index. */
  readonly path?: readonly (string | number)[];
}

export const hiddenLayer = (from: Place): Layer => ({ values: unknownLeaf(from), isHidden: true });

/** A hidden layer, with the gap that it leaves. */
export function unreadLayer(report: Report, from: Place): Layer {
  report.gap(from, 'unread', 'These values are not in the files, so they and what they may replace are not checked.');
  return hiddenLayer(from);
}

export function layerIn(report: Report, source: Source, from: Place): Layer {
  const documents = report.read(source, readAsYaml11);
  if (!documents) return hiddenLayer(from);
  return { values: documents.reduce(mergeValues, mapFrom({}, from)) };
}

/** The steps of a path such as `a.b[0].c\.d`. */
function stepsOf(path: string): (string | number)[] {
  const steps = path.match(/\[\d+\]|(?:\\.|[^.[])+/g) ?? [];
  return steps.map((step) => (step.startsWith('[') ? Number(step.slice(1, -1)) : step.replace(/\\(.)/g, '$1')));
}

/** Helm's `--set` knows booleans, null, whole numbers and `{a,b}` lists. All else is text. */
function typedAsSet(value: Data): Data {
  if (value.kind !== 'leaf' || isUnknown(value)) return value;
  const { text, from } = value;
  if (text.startsWith('{') || text.includes('\\')) return unknownLeaf(from);
  if (text.toLowerCase() === 'null') return { ...bareLeaf('null', from), type: 'null' };
  if (/^(?:true|false|0|-?[1-9]\d*)$/i.test(text)) return bareLeaf(text.toLowerCase(), from);
  return value.type === 'string' ? value : textLeaf(text, from);
}

export const setLayer = (path: string, value: Data, isText = false): Layer => ({
  path: stepsOf(path),
  values: isText ? value : typedAsSet(value),
});

/** Mappings merge, and all else is replaced. */
function mergeValues(weak: Data | undefined, strong: Data): Data {
  if (weak?.kind !== 'map' || strong.kind !== 'map') return strong;
  // The stronger layer's fields come last, so that a fix which adds a field adds it there.
  const fields = new Map([...weak.fields].filter(([name]) => !strong.fields.has(name)));
  for (const [name, field] of strong.fields) {
    fields.set(name, withValue(field, mergeValues(weak.fields.get(name)?.value, field.value)));
  }
  return withFields(strong, fields);
}

function setValue(data: Data | undefined, [step, ...rest]: readonly (string | number)[], value: Data): Data {
  if (step === undefined) return value;
  if (typeof step === 'string') {
    return setAt(data?.kind === 'map' ? data : undefined, [step], setValue(dataAt(data, step), rest, value));
  }
  const list = data?.kind === 'list' ? data : listFrom([], value.from);
  if (isUnknown(data) || step > list.items.length) return unknownLeaf(value.from);
  return withItems(list, list.items.toSpliced(step, 1, setValue(list.items[step], rest, value)));
}

/** The keys of a mapping outlast a stronger layer. Any value may be replaced by it. */
const blurred = (data: Data): Data => (data.kind === 'map' ? mapChildren(data, blurred) : unknownLeaf(data.from));

/** The values that a chart gets. The weakest layer is first. */
export function mergeLayers(defaults: Data, layers: readonly Layer[]): Data {
  return layers.reduce((merged, { values, isHidden, path }) => {
    if (isHidden) return blurred(merged);
    if (path) return setValue(merged, path, values);
    return values.kind === 'map' ? mergeValues(merged, values) : merged;
  }, defaults);
}
