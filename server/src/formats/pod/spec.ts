import { sitesOf, validate, validatorFor, type Schema, type SchemaFault, type Site, type Source } from '../../core';
import { get, listOf, stringOf, type MapValue, type Value } from '../../syntax';
import { WORKER } from './effective';

/** One override, and a pod that it leads to. */
export interface PodSpec {
  readonly source: Source;
  /** As the user wrote it. */
  readonly override: MapValue;
  /** Each part keeps the text that it came from; a default has none. */
  readonly pod: Value;
  readonly schemaFaults: readonly SchemaFault[];
  /** Every value of `pod` that the schema describes. */
  readonly sites: readonly Site[];
  readonly containers: readonly Value[];
  readonly initContainers: readonly Value[];
  readonly volumes: readonly Value[];
}

export function podSpec(source: Source, override: MapValue, pod: Value): PodSpec {
  const validator = validatorFor('pod');
  return {
    source,
    override,
    pod,
    schemaFaults: validate(pod, validator),
    sites: [...sitesOf({ value: pod, schema: validator.schema, parent: undefined, entry: undefined })],
    containers: listOf(get(pod, 'spec', 'containers')),
    initContainers: listOf(get(pod, 'spec', 'initContainers')),
    volumes: listOf(get(pod, 'spec', 'volumes')),
  };
}

/** A schema's Kubernetes type, such as `Toleration`. */
export const typeOf = (schema: Schema | undefined): string => schema?.$ref?.replace(/.*\//, '') ?? '';

/** The mappings of some Kubernetes types, wherever they stand. */
export const valuesOfType = ({ sites }: PodSpec, ...types: readonly string[]): Value[] =>
  sites.filter(({ value, schema }) => value.type === 'map' && types.includes(typeOf(schema))).map(({ value }) => value);

export const allContainers = ({ containers, initContainers }: PodSpec): Value[] =>
  [...containers, ...initContainers].filter(({ type }) => type === 'map');

export const containerListsOf = ({ pod }: PodSpec): (Value | undefined)[] => [
  get(pod, 'spec', 'containers'),
  get(pod, 'spec', 'initContainers'),
];

export const mountListsOf = (pod: PodSpec): (Value | undefined)[] =>
  allContainers(pod).flatMap((container) => [get(container, 'volumeMounts'), get(container, 'volumeDevices')]);

export const isWorker = (container: Value | undefined): boolean => stringOf(get(container, 'name')) === WORKER;

/** Kubernetes takes an empty string or list as a field that is not set. */
export const isUnset = (value: Value | undefined): boolean =>
  value === undefined ||
  (value.type === 'string' && value.value === '') ||
  (value.type === 'list' && value.items.length === 0);

/** Whether we see all of a list: it is absent, or a list of mappings. */
export const isVisibleList = (value: Value | undefined): boolean =>
  value === undefined || (value.type === 'list' && value.items.every(({ type }) => type === 'map'));

export const REFUSAL = 'AWX then ignores the whole pod spec without a word, and runs jobs in its default pod.';

/** The end of a message about a pod that the cluster refuses. */
export const REJECTED = 'no job can start';
