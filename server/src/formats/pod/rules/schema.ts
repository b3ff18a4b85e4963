import {
  defineRule,
  explainFault,
  notAQuantity,
  placeOf,
  quote,
  type Finding,
  type Rule,
  type Site,
  type Source,
} from '../../../core';
import { entryOf, get, stringOf, textOf, type Value } from '../../../syntax';
import { isWorker, REJECTED, typeOf, type PodSpec } from '../spec';
import { withSpec, withWorker } from './examples';
import { octalFix } from './volumes';

/** Python leaves these without quotes, and Go then takes them for booleans or numbers. */
const RETYPED_BY_GO = /^(?:[yYnN]|[\d_]*\.?\d[eE]\d+|0\d*[89]\d*|0o\d+)$/;

export const wrongType: Rule<PodSpec> = defineRule({
  id: 'pod/wrong-type',
  severity: 'error',
  reason:
    'The pod is decoded strictly: a number or boolean where a string belongs, a quoted number, or a mapping for a list fails every job. AWX reads YAML 1.1, where `yes` and `on` are booleans. It also writes the pod out again, so `"y"` and `"1e3"` lose their quotes.',
  bad: withWorker('env:\n  - name: ANSIBLE_TIMEOUT\n    value: 120'),
  good: withWorker('env:\n  - name: ANSIBLE_TIMEOUT\n    value: "120"'),
  *check({ schemaFaults }) {
    for (const fault of schemaFaults) {
      if (fault.type !== 'wrong-type') continue;
      const finding = explainFault(fault, REJECTED);
      const { node, type } = fault.site.value;
      const losesQuotes =
        node?.kind === 'scalar' && (type === 'number' || type === 'boolean') && RETYPED_BY_GO.test(node.text);
      if (losesQuotes) {
        const message = `${quote(node.text)} must be a string, but AWX writes it out without quotes and it becomes a ${type}, so ${REJECTED}. Spell it another way.`;
        yield { at: finding.at, message };
      } else {
        yield finding;
      }
    }
  },
});

/** Fields that the API server demands, although its schema does not say so. */
const ALSO_REQUIRED: Partial<Record<string, readonly string[]>> = {
  ConfigMapEnvSource: ['name'],
  SecretEnvSource: ['name'],
  ConfigMapKeySelector: ['name'],
  SecretKeySelector: ['name'],
  ConfigMapProjection: ['name'],
  SecretProjection: ['name'],
  PodDNSConfigOption: ['name'],
  EphemeralVolumeSource: ['volumeClaimTemplate'],
  PersistentVolumeClaimSpec: ['accessModes', 'resources'],
};

const missingKey = defineRule<PodSpec>({
  id: 'pod/missing-key',
  severity: 'error',
  reason:
    'The API server refuses a pod that lacks a required field, or has it empty. Only the first container gets its image from AWX.',
  bad: withSpec('initContainers:\n  - name: prepare'),
  good: withSpec('initContainers:\n  - name: prepare\n    image: registry.example.com/prepare:1'),
  *check({ schemaFaults, sites, containers }) {
    for (const fault of schemaFaults) {
      if (fault.type === 'missing-key') yield explainFault(fault, REJECTED);
    }
    for (const site of sites) {
      const name = otherMissingKey(site, containers);
      if (name !== undefined) yield explainFault({ type: 'missing-key', site, name }, REJECTED);
    }
  },
});

/** The first required key whose lack the schema's validator does not see. */
function otherMissingKey({ value, schema }: Site, containers: readonly Value[]): string | undefined {
  if (value.type !== 'map' && value.type !== 'null') return undefined;
  const type = typeOf(schema);
  // A worker that is not first has a finding of its own.
  const getsImageFromAwx = containers.includes(value) && isWorker(value);
  const needsImage = type === 'Container' && value.type === 'map' && !getsImageFromAwx;
  const alsoRequired = needsImage ? ['image'] : (ALSO_REQUIRED[type] ?? []);
  return [...(schema?.required ?? []), ...alsoRequired].find((name) => {
    if (entryOf(value, name)) return stringOf(get(value, name)) === '';
    return value.type === 'null' || alsoRequired.includes(name);
  });
}

/** Choices that the schema leaves open. */
const CHOICES: Partial<Record<string, readonly string[]>> = {
  'LabelSelectorRequirement.operator': ['In', 'NotIn', 'Exists', 'DoesNotExist'],
  'Container.restartPolicy': ['Always', 'Never', 'OnFailure'],
  'PodOS.name': ['linux', 'windows'],
};

const invalidChoice = defineRule<PodSpec>({
  id: 'pod/invalid-choice',
  severity: 'error',
  reason: 'The field takes one of a few words, and letter case counts.',
  bad: withSpec('tolerations:\n  - operator: exists'),
  good: withSpec('tolerations:\n  - operator: Exists'),
  *check({ schemaFaults, sites }) {
    for (const fault of schemaFaults) {
      if (fault.type === 'not-allowed') yield explainFault(fault, REJECTED);
    }
    for (const site of sites) {
      const choices = CHOICES[`${typeOf(site.parent?.schema)}.${site.entry?.name ?? ''}`];
      const value = stringOf(site.value);
      if (!choices || !value || choices.includes(value)) continue;
      yield explainFault({ type: 'not-allowed', site: { ...site, schema: { enum: choices } } }, REJECTED);
    }
  },
});

const badQuantity = defineRule<PodSpec>({
  id: 'pod/bad-quantity',
  severity: 'error',
  reason:
    'A quantity is a number with no space before its unit: `Ki`, `Mi`, `Gi` and so on, or `m`, `k`, `M`, `G`. There is no `MB`, and letter case counts.',
  bad: withWorker('resources:\n  requests:\n    memory: 512MB'),
  good: withWorker('resources:\n  requests:\n    memory: 512Mi'),
  *check({ sites }) {
    for (const site of sites) {
      if (site.schema?.['x-syntax'] !== 'quantity') continue;
      const finding = notAQuantity(site.value, placeOf(site), site.entry?.name, REJECTED);
      if (finding) yield finding;
    }
  },
});

const MAX_PORT = 65535;
const MAX_INT32 = 2 ** 31 - 1;
const RANGES: Partial<Record<string, readonly [minimum: number, maximum: number]>> = {
  containerPort: [1, MAX_PORT],
  hostPort: [0, MAX_PORT],
  port: [1, MAX_PORT],
  runAsUser: [0, MAX_INT32],
  runAsGroup: [0, MAX_INT32],
  fsGroup: [0, MAX_INT32],
  supplementalGroups: [0, MAX_INT32],
  weight: [1, 100],
  maxSkew: [1, MAX_INT32],
  minDomains: [1, MAX_INT32],
  activeDeadlineSeconds: [1, MAX_INT32],
  expirationSeconds: [600, 2 ** 32],
  initialDelaySeconds: [0, MAX_INT32],
  timeoutSeconds: [0, MAX_INT32],
  periodSeconds: [0, MAX_INT32],
  failureThreshold: [0, MAX_INT32],
  successThreshold: [0, MAX_INT32],
  defaultMode: [0, 0o777],
  mode: [0, 0o777],
};

const outOfRange = defineRule<PodSpec>({
  id: 'pod/out-of-range',
  severity: 'error',
  reason:
    'The API server refuses the number. A file mode is at most 0777, and is octal only with a leading zero: `644` is too large.',
  bad: withSpec('securityContext:\n  runAsUser: -1'),
  good: withSpec('securityContext:\n  runAsUser: 1000'),
  *check({ source, schemaFaults, sites }) {
    for (const site of sites) {
      const finding = outsideKnownRange(source, site);
      if (finding) {
        yield finding;
        continue;
      }
      const fault = schemaFaults.find((each) => each.type === 'out-of-range' && each.site.value === site.value);
      if (fault) yield explainFault(fault, REJECTED);
    }
  },
});

function outsideKnownRange(source: Source, site: Site): Finding | undefined {
  // An item of a list has the range of the field that holds the list.
  const field = site.entry ? site : site.parent;
  const name = field?.entry?.name ?? '';
  // A label or an annotation may be named "port" too.
  const isDeclared = field?.parent?.schema?.properties !== undefined;
  const range = isDeclared && Object.hasOwn(RANGES, name) ? RANGES[name] : undefined;
  const { value } = site;
  if (!range || value.type !== 'number' || !Number.isInteger(value.value)) return undefined;
  const [minimum, maximum] = range;
  if (minimum <= value.value && value.value <= maximum) return undefined;

  const digits = textOf(value.node) ?? '';
  const lacksLeadingZero = /mode$/i.test(name) && /^[1-7][0-7]{2}$/.test(digits);
  if (lacksLeadingZero) {
    const message = `Without a leading zero the mode ${digits} is decimal and too large, so ${REJECTED}. Write 0${digits}.`;
    return { at: placeOf(site), message, fixes: octalFix(source, placeOf(site), digits) };
  }
  return explainFault({ type: 'out-of-range', site: { ...site, schema: { minimum, maximum } } }, REJECTED);
}

export const schemaRules: readonly Rule<PodSpec>[] = [wrongType, missingKey, invalidChoice, badQuantity, outOfRange];
