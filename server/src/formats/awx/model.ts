import {
  anchor,
  cached,
  loadAnsible,
  tasksOf,
  validate,
  validatorFor,
  type Place,
  type SchemaFault,
  type Source,
} from '../../core';
import {
  entriesOf,
  get,
  invalid,
  listOf,
  mapValue,
  stringValue,
  visitValues,
  type MapValue,
  type Span,
  type Value,
} from '../../syntax';
import { normalise } from './options';
import { callOf, NO_SURROUNDINGS, type Call, type Surroundings } from './tasks';
import { variableOf, type Subject } from './vocabulary';

/**
 * One run of a module: a task, an item of its loop, or an item of a role's variable. It changes only the options that
 * it has, so it need not describe a whole object.
 */
export interface AwxEntry extends Place {
  readonly subject: Subject;
  /** The module's short name, or the variable's. */
  readonly origin: string;
  readonly isVariable: boolean;
  /** The entries of one list run in order. */
  readonly list: Value;
  /** The task's loop, where its items are not known, so that this entry stands for all of them. */
  readonly unknownLoop?: Value | undefined;
  readonly written: MapValue;
  /** What reaches AWX. A faulty or misspelt option is unknown. */
  readonly options: MapValue;
  readonly schemaFaults: readonly SchemaFault[];
}

/** A template or a vault that stands for whole entries. */
export interface HiddenEntries {
  readonly subject: Subject;
  readonly at: Span;
  readonly isEncrypted: boolean;
}

export interface AwxFile {
  readonly source: Source;
  readonly entries: readonly AwxEntry[];
  readonly hidden: readonly HiddenEntries[];
  /** Variables that the user's own tasks loop over, and that so need not pass through a role. */
  readonly loopedOver: readonly string[];
  /** Every `pod_spec_override` that is AWX's. */
  readonly podSpecs: readonly Value[];
}

/** A role's variable, such as `controller_instances`, with its value. */
interface RoleVariable {
  readonly name: string;
  readonly subject: Subject;
  readonly value: Value;
}

function checkedEntry(draft: Omit<AwxEntry, 'options' | 'schemaFaults'>): AwxEntry {
  const { subject, written, isVariable } = draft;
  const options = normalise(written, subject, isVariable);
  if (subject === 'group_consumer') return { ...draft, options, schemaFaults: [] };
  const task = mapValue([{ name: subject, key: stringValue(subject), value: options }]);
  const schemaFaults = validate(task, validatorFor('awx-as-code'));
  const unknowns = schemaFaults
    .flatMap((fault) => optionSpoiltBy(fault) ?? [])
    .map((name) => ({ name, key: stringValue(name), value: invalid(undefined) }));
  return { ...draft, schemaFaults, options: mapValue([...entriesOf(options), ...unknowns], options.node) };
}

function optionSpoiltBy(fault: SchemaFault): string | undefined {
  if (fault.type === 'missing-key') return undefined;
  if (fault.type === 'unknown-key') return fault.meant;
  return (fault.site.entry ?? fault.site.parent?.entry)?.name;
}

function entriesOfCall(source: Source, tasks: Value, { subject, module, action, runs, unknownLoop }: Call): AwxEntry[] {
  const common = {
    source,
    at: anchor(action.key),
    subject,
    origin: module,
    isVariable: false,
    list: tasks,
    unknownLoop,
  };
  return runs.map((written) => checkedEntry({ ...common, written }));
}

function entriesOfVariable(source: Source, { name, subject, value: list }: RoleVariable): AwxEntry[] {
  return listOf(list)
    .filter((item) => item.type === 'map')
    .map((written) =>
      checkedEntry({ source, at: anchor(written), subject, origin: name, isVariable: true, list, written }),
    );
}

const isEncrypted = (value: Value): boolean => value.type === 'unknown' && value.why === 'vault';

function hiddenInVariable({ subject, value }: RoleVariable): HiddenEntries[] {
  const isTemplated = (part: Value): boolean => part.type === 'string' && /\{[{%]/.test(part.value);
  const parts = value.type === 'list' ? value.items : [value];
  return parts
    .filter((part) => isTemplated(part) || isEncrypted(part))
    .map((part) => ({ subject, at: anchor(part), isEncrypted: isEncrypted(part) }));
}

function hiddenInCall({ subject, hiddenOptions }: Call): HiddenEntries[] {
  return hiddenOptions ? [{ subject, at: anchor(hiddenOptions), isEncrypted: false }] : [];
}

export function readAwx(source: Source, surroundings: Surroundings): AwxFile {
  const { value: root, broken } = loadAnsible(source);
  if (broken) return { source, entries: [], hidden: [], loopedOver: [], podSpecs: [] };

  const variables: RoleVariable[] = [];
  const containerGroups: Value[] = [];
  visitValues(root, (holder) => {
    // This also finds a saved API object, and the items of a list under a name of the user's own.
    // In a schema the key holds a mapping, which describes the option.
    const flag = get(holder, 'is_container_group');
    if (flag && flag.type !== 'map') containerGroups.push(holder);
    for (const { name, value } of entriesOf(holder)) {
      const subject = variableOf(name)?.subject;
      if (subject) variables.push({ name, subject, value });
    }
  });
  const calls = tasksOf(root).flatMap((task) => callOf(task, surroundings) ?? []);
  const entries = [
    ...calls.flatMap((call) => entriesOfCall(source, root, call)),
    ...variables.flatMap((variable) => entriesOfVariable(source, variable)),
  ];
  const hidden = [...calls.flatMap(hiddenInCall), ...variables.flatMap(hiddenInVariable)];
  return {
    source,
    entries,
    // Nearly all of a job template is of no concern here, so one that is hidden leaves no gap.
    hidden: hidden.filter(({ subject }) => subject !== 'group_consumer'),
    loopedOver: calls.flatMap(({ loopsOver }) => loopsOver ?? []),
    podSpecs: podSpecsIn(entries, containerGroups),
  };
}

/** A pod spec that several entries share, through a loop or an alias, is listed once. */
function podSpecsIn(entries: readonly AwxEntry[], containerGroups: readonly Value[]): Value[] {
  const groups = entries.filter(({ subject }) => subject === 'instance_group').map(({ written }) => written);
  const specs = [...groups, ...containerGroups].flatMap((group) => get(group, 'pod_spec_override') ?? []);
  return [...new Map(specs.map((value) => [value.node, value])).values()];
}

/** What the file says by itself, with no variable from another file. */
export const readAwxFile: (source: Source) => AwxFile = cached((source) => readAwx(source, NO_SURROUNDINGS));
