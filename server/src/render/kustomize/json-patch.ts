import type { Place } from '../../core';
import { goTyping } from '../../syntax';
import {
  fieldsOf,
  isUnknown,
  leafAt,
  textAt,
  unknownLeaf,
  withField,
  withItems,
  withoutField,
  withValue,
  type Data,
  type DataList,
} from '../data/data';

/** Why an operation cannot be applied. */
export interface Failure {
  readonly kind: 'failure';
  readonly why: 'missing' | 'differs' | 'malformed';
}

const MISSING: Failure = { kind: 'failure', why: 'missing' };
const DIFFERS: Failure = { kind: 'failure', why: 'differs' };
const MALFORMED: Failure = { kind: 'failure', why: 'malformed' };

type Change = { readonly op: 'remove' } | { readonly op: 'add' | 'replace'; readonly value: Data; readonly key: Place };

function stepsOf(pointer: string): string[] {
  const [, ...steps] = pointer.split('/');
  return steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** A negative index counts from the end. */
function indexIn(length: number, step: string): number | undefined {
  if (!/^-?\d+$/.test(step)) return undefined;
  const index = Number(step) < 0 ? length + Number(step) : Number(step);
  return index >= 0 && index < length ? index : undefined;
}

function partAt(data: Data | undefined, steps: readonly string[]): Data | undefined {
  return steps.reduce((parent, step) => {
    if (isUnknown(parent)) return parent;
    if (parent?.kind !== 'list') return fieldsOf(parent).get(step)?.value;
    return parent.items[indexIn(parent.items.length, step) ?? -1];
  }, data);
}

function changeList(list: DataList, step: string, change: Change): Data | undefined {
  const { items } = list;
  if (change.op === 'add') {
    const index = step === '-' ? items.length : indexIn(items.length + 1, step);
    return index === undefined ? undefined : withItems(list, items.toSpliced(index, 0, change.value));
  }
  const index = indexIn(items.length, step);
  if (index === undefined) return undefined;
  return withItems(list, change.op === 'remove' ? items.toSpliced(index, 1) : items.with(index, change.value));
}

/** Gives nothing where the path leads nowhere. Unlike the standard, Kustomize lets `replace` add a missing key. */
function changeAt(data: Data, [step, ...rest]: readonly string[], change: Change): Data | undefined {
  if (step === undefined) return change.op === 'remove' ? undefined : change.value;
  if (data.kind === 'leaf') return isUnknown(data) ? data : undefined;
  if (rest.length > 0) {
    const child = partAt(data, [step]);
    const value = child && changeAt(child, rest, change);
    if (!value) return undefined;
    if (data.kind === 'list') return changeList(data, step, { op: 'replace', value, key: value.from });
    const field = data.fields.get(step);
    return field && withField(data, step, withValue(field, value));
  }
  if (data.kind === 'list') return changeList(data, step, change);
  if (change.op !== 'remove') return withField(data, step, { key: change.key, value: change.value });
  return data.fields.has(step) ? withoutField(data, step) : undefined;
}

/** Whether two values are surely not equal. Collections are taken to be equal. */
function differ(actual: Data | undefined, wanted: Data): boolean {
  if (isUnknown(actual) || wanted.kind !== 'leaf') return false;
  if (actual?.kind !== 'leaf') return wanted.type !== 'null';
  if (actual.type !== wanted.type) return true;
  const meaningOf = (text: string): string => JSON.stringify(goTyping(text));
  return actual.type === 'string' ? actual.text !== wanted.text : meaningOf(actual.text) !== meaningOf(wanted.text);
}

/** Applies one operation of a JSON 6902 patch. */
export function applyOperation(data: Data, operation: Data): Data | Failure {
  const op = textAt(operation, 'op');
  const path = leafAt(operation, 'path');
  if (!path) return MALFORMED;
  const steps = stepsOf(path.text);
  const key = path.from;
  const value = fieldsOf(operation).get('value')?.value ?? { ...unknownLeaf(key), type: 'null', text: 'null' };

  if (op === 'remove') return changeAt(data, steps, { op }) ?? MISSING;
  if (op === 'add' || op === 'replace') return changeAt(data, steps, { op, value, key }) ?? MISSING;
  if (op === 'test') return differ(partAt(data, steps), value) ? DIFFERS : data;
  if (op !== 'copy' && op !== 'move') return MALFORMED;

  const origin = stepsOf(textAt(operation, 'from') ?? '');
  // A key that is missing from a mapping is copied as a null.
  const isInMapping = partAt(data, origin.slice(0, -1))?.kind === 'map';
  const taken = partAt(data, origin) ?? (isInMapping ? value : undefined);
  const rest = op === 'move' ? changeAt(data, origin, { op: 'remove' }) : data;
  return (taken && rest && changeAt(rest, steps, { op: 'add', value: taken, key })) ?? MISSING;
}
