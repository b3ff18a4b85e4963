import { goTyping } from '../../syntax';
import {
  bareLeaf,
  dataAt,
  fieldsOf,
  flagAt,
  isNull,
  isUnknown,
  itemsAt,
  listFrom,
  mapFrom,
  sizeOf,
  textAt,
  textLeaf,
  unknownLeaf,
  withField,
  withItems,
  withValue,
  type Data,
  type DataList,
} from '../data/data';
import { leavesAt } from './kustomization';
import type { Resource } from './resource';
import { lenientSelectorOf } from './select';
import { spend, type Build } from './state';

const DEFAULT_PATH = 'metadata.name';

/** A dot parts the steps, unless it is escaped or stands in brackets. `[a.b]` is a key, and `[a=b]` picks an item. */
function stepsOf(path: string): string[] {
  const steps = path.match(/\[[^\]]*\]|(?:\\\.|[^.])+/g) ?? [];
  return steps.map((step) => (/^\[[^=]*\]$/.test(step) ? step.slice(1, -1) : step.replaceAll('\\.', '.')));
}

const FILTER = /^\[([^=]*)=(.*)\]$/;

function picks(step: string, item: Data, index: number): boolean {
  const [, key, value] = FILTER.exec(step) ?? [];
  if (key === undefined) return step === '*' || step === String(index);
  return (key === '' ? textAt(item) : textAt(item, key)) === value;
}

function partAt(data: Data | undefined, path: string): Data | undefined {
  return stepsOf(path).reduce((parent, step) => {
    if (isUnknown(parent)) return parent;
    return parent?.kind === 'list'
      ? parent.items.find((item, index) => picks(step, item, index))
      : dataAt(parent, step);
  }, data);
}

/** The value that a replacement copies. It is unknown unless exactly one resource that we see has it. */
function valueOf(resources: readonly Resource[], replacement: Data): Data {
  const source = dataAt(replacement, 'source');
  const unknown = unknownLeaf((source ?? replacement).from);
  if (!source) return dataAt(replacement, 'sourceValue') ?? unknown;

  const [resource, rival] = resources.filter(lenientSelectorOf(source));
  const path = textAt(source, 'fieldPath') ?? DEFAULT_PATH;
  // What a Secret holds must not be shown, wherever it is copied to.
  const isSecret = textAt(resource?.data, 'kind') === 'Secret' && stepsOf(path)[0] !== 'metadata';
  const value = rival || isSecret ? undefined : partAt(resource?.data, path);
  const delimiter = textAt(source, 'options', 'delimiter');
  if (!value || !delimiter || isUnknown(value)) return value ?? unknown;
  const part = textAt(value)?.split(delimiter)[Number(textAt(source, 'options', 'index') ?? 0)];
  return part === undefined ? unknown : textLeaf(part, value.from);
}

function joinedText(old: string, text: string, options: Data | undefined): string {
  const delimiter = textAt(options, 'delimiter');
  if (!delimiter) return text;
  const parts = old.split(delimiter);
  const index = Number(textAt(options, 'index') ?? 0);
  return (index < 0 ? [text, ...parts] : parts.toSpliced(index, 1, text)).join(delimiter);
}

/** A written field keeps its type. Gives nothing where that type cannot hold the text, and so Kustomize stops. */
function replaced(old: Data | undefined, value: Data, options: Data | undefined): Data | undefined {
  if (value.kind !== 'leaf' || (old && old.kind !== 'leaf')) return textAt(options, 'delimiter') ? undefined : value;
  const isPartOfUnknown = isUnknown(old) && textAt(options, 'delimiter') !== undefined;
  if (isUnknown(value) || isPartOfUnknown) return unknownLeaf(value.from);

  const text = joinedText(old?.text ?? '', value.text, options);
  const asText = { ...textLeaf(text, value.from), isQuoted: old?.isQuoted === true };
  const looksLikeText = goTyping(text).type === 'string';
  if (looksLikeText) return old?.type === 'bare' ? undefined : asText;
  // A field that a replacement has made has no type yet, and later steps decide which it gets.
  if (!old?.node) return unknownLeaf(value.from);
  return old.type === 'bare' ? bareLeaf(text, value.from) : asText;
}

interface Placing {
  readonly value: Data;
  readonly options: Data | undefined;
}

function placeAt(data: Data | undefined, steps: readonly string[], placing: Placing): Data | undefined {
  const { value, options } = placing;
  const [step, ...rest] = steps;
  const old = isNull(data) ? undefined : data;
  if (!data && flagAt(options, 'create') !== true) return undefined;
  if (step === undefined) return replaced(old, value, options);
  // The path goes on inside a string of YAML or JSON, which Kustomize then writes anew.
  if (old?.kind === 'leaf') return unknownLeaf(old.from);

  const picksItem = FILTER.test(step) || /^\d+$/.test(step);
  const parent = old ?? (picksItem ? listFrom([], value.from) : mapFrom({}, value.from));
  if (parent.kind === 'list') return placeInList(parent, step, rest, placing);
  const field = fieldsOf(parent).get(step);
  const inner = placeAt(field?.value, rest, placing);
  return inner && withField(parent, step, field ? withValue(field, inner) : { key: value.from, value: inner });
}

function placeInList(list: DataList, step: string, rest: readonly string[], placing: Placing): Data | undefined {
  if (list.items.some((item, index) => picks(step, item, index))) {
    const items = list.items.map((item, index) => (picks(step, item, index) && placeAt(item, rest, placing)) || item);
    return withItems(list, items);
  }
  if (flagAt(placing.options, 'create') !== true) return undefined;
  const [, key, wanted = ''] = FILTER.exec(step) ?? [];
  const added = placeAt(key ? mapFrom({ [key]: wanted }, placing.value.from) : undefined, rest, placing);
  return added && withItems(list, [...list.items, added]);
}

export function applyReplacement(build: Build, resources: readonly Resource[], replacement: Data): void {
  const value = valueOf(resources, replacement);
  for (const target of itemsAt(replacement, 'targets')) {
    spend(build, resources.length);
    const rejections = itemsAt(target, 'reject').map(lenientSelectorOf);
    const selected = resources.filter(lenientSelectorOf(dataAt(target, 'select')));
    const written = leavesAt(target, 'fieldPaths').map(({ text }) => text);
    const placing = { value, options: dataAt(target, 'options') };
    for (const resource of selected) {
      if (rejections.some((rejects) => rejects(resource))) continue;
      for (const path of written.length > 0 ? written : [DEFAULT_PATH]) {
        spend(build, sizeOf(value) + (textAt(value)?.length ?? 0));
        const changed = placeAt(resource.data, stepsOf(path), placing);
        if (changed) resource.data = changed;
        else build.report.gap(target.from, 'dynamic', 'This replacement does not fit its field, so it is not applied.');
      }
    }
  }
}
