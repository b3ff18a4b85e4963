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
  type Value,
} from '../../syntax';
import { normalise } from './options';
import { ALONE, callOf, type Surroundings } from './tasks';
import { variableOf, type Subject } from './vocabulary';

/** One run of a module: a task, an item of its loop, or an item of a role's variable. It is a patch, not a whole object. */
export interface Item extends Place {
  readonly subject: Subject;
  /** The module's short name, or the variable's. */
  readonly origin: string;
  readonly isVariable: boolean;
  /** Items of one list run in order. */
  readonly list: Value;
  readonly written: MapValue;
  /** What reaches AWX. A faulty or misspelt option is unknown. */
  readonly options: MapValue;
  readonly schemaFaults: readonly SchemaFault[];
}

export interface AwxFile {
  readonly source: Source;
  readonly items: readonly Item[];
  /** Variables that the user's own tasks loop over, and that so need not pass through a role. */
  readonly loopedOver: readonly string[];
  /** Every `pod_spec_override` that is AWX's. */
  readonly podSpecs: readonly Value[];
}

function itemOf(draft: Omit<Item, 'options' | 'schemaFaults'>): Item {
  const { subject, written, isVariable } = draft;
  const options = normalise(written, subject, isVariable);
  if (subject === 'user') return { ...draft, options, schemaFaults: [] };
  const schemaFaults = validate(
    mapValue([{ name: subject, key: stringValue(subject), value: options }]),
    validatorFor('awx-as-code'),
  );
  const doubtful = schemaFaults.flatMap((fault) => {
    const name = fault.type === 'unknown-key' ? fault.meant : (fault.site.entry ?? fault.site.parent?.entry)?.name;
    return name === undefined || fault.type === 'missing-key'
      ? []
      : [{ name, key: stringValue(name), value: invalid(undefined) }];
  });
  return { ...draft, schemaFaults, options: mapValue([...entriesOf(options), ...doubtful], options.node) };
}

export function readAwx(source: Source, surroundings: Surroundings): AwxFile {
  const { value: root, broken } = loadAnsible(source);
  if (broken) return { source, items: [], loopedOver: [], podSpecs: [] };
  const calls = tasksOf(root).flatMap((task) => callOf(task, surroundings) ?? []);
  const items = calls.flatMap(({ subject, module, action, runs }) =>
    runs.map((written) =>
      itemOf({ source, at: anchor(action.key), subject, origin: module, isVariable: false, list: root, written }),
    ),
  );
  const saved: Value[] = [];
  visitValues(root, (holder) => {
    // A saved API object, or a list under a name of the user's own.
    if (holder.type === 'map' && holder.entries.has('is_container_group')) saved.push(holder);
    for (const { name, value: list } of entriesOf(holder)) {
      const subject = variableOf(name)?.subject;
      for (const written of subject ? listOf(list) : []) {
        if (subject && written.type === 'map')
          items.push(itemOf({ source, at: anchor(written), subject, origin: name, isVariable: true, list, written }));
      }
    }
  });
  const groups = [
    ...items.filter(({ subject }) => subject === 'instance_group').map(({ written }) => written),
    ...saved,
  ];
  const podSpecs = new Map(
    groups.flatMap((group) => get(group, 'pod_spec_override') ?? []).map((value) => [value.node, value]),
  );
  return {
    source,
    items,
    loopedOver: calls.flatMap(({ loopsOver }) => loopsOver ?? []),
    podSpecs: [...podSpecs.values()],
  };
}

/** As far as the file alone can tell. */
export const readAwxFile: (source: Source) => AwxFile = cached((source) => readAwx(source, ALONE));
