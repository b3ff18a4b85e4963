import {
  changeTo,
  defineRule,
  explainFault,
  placeOf,
  quantityOf,
  quote,
  repairQuantity,
  type Finding,
  type Rule,
  type Site,
} from '../../../core';
import { entryOf, get, stringOf, textOf } from '../../../syntax';
import { WORKER } from '../effective';
import { REJECTED, typeOf, type PodSpec } from '../spec';
import { withSpec, withWorker } from './examples';
import { octalFix } from './volumes';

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
        node?.kind === 'scalar' &&
        (type === 'number' || type === 'boolean') &&
        /^(?:[yYnN]|[\d_]*\.?\d[eE]\d+|0\d*[89]\d*|0o\d+)$/.test(node.text);
      if (!losesQuotes) yield finding;
      else {
        const message = `${quote(node.text)} must be a string, but AWX writes it out without quotes and it becomes a ${type}, so ${REJECTED}. Spell it another way.`;
        yield { at: finding.at, message };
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
    const missing = (site: Site, name: string): Finding => explainFault({ type: 'missing-key', site, name }, REJECTED);
    for (const fault of schemaFaults) if (fault.type === 'missing-key') yield missing(fault.site, fault.name);
    for (const site of sites) {
      const { value, schema } = site;
      if (value.type !== 'map' && value.type !== 'null') continue;
      const [type, required = []] = [typeOf(schema), schema?.required];
      // A worker that is not first has a finding of its own.
      const needsImage =
        type === 'Container' && !(containers.includes(value) && stringOf(get(value, 'name')) === WORKER);
      const extra = needsImage && value.type === 'map' ? ['image'] : (ALSO_REQUIRED[type] ?? []);
      const isLacking = (name: string): boolean =>
        stringOf(get(value, name)) === '' || (!entryOf(value, name) && (value.type === 'null' || extra.includes(name)));
      const name = [...required, ...extra].find(isLacking);
      if (name !== undefined) yield missing(site, name);
    }
  },
});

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
    for (const fault of schemaFaults) if (fault.type === 'not-allowed') yield explainFault(fault, REJECTED);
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
      const { value, schema } = site;
      if (schema?.['x-syntax'] !== 'quantity' || value.type !== 'string' || quantityOf(value)) continue;
      const resource = site.entry?.name;
      const repair = repairQuantity(value.value, resource);
      const general =
        resource === 'cpu' ? 'a number of cores, such as 2 or 500m' : 'a number with a unit such as Mi or Gi';
      yield {
        at: placeOf(site),
        message: `${quote(value.value)} is not a quantity, so ${REJECTED}. Write ${repair ? quote(repair) : general}.`,
        fixes: repair ? changeTo(placeOf(site), repair) : [],
      };
    }
  },
});

const [PORT, ID] = [65535, 2 ** 31 - 1];
const RANGES: Partial<Record<string, readonly [number, number]>> = {
  containerPort: [1, PORT],
  hostPort: [0, PORT],
  port: [1, PORT],
  runAsUser: [0, ID],
  runAsGroup: [0, ID],
  fsGroup: [0, ID],
  supplementalGroups: [0, ID],
  weight: [1, 100],
  maxSkew: [1, ID],
  minDomains: [1, ID],
  activeDeadlineSeconds: [1, ID],
  expirationSeconds: [600, 2 ** 32],
  initialDelaySeconds: [0, ID],
  timeoutSeconds: [0, ID],
  periodSeconds: [0, ID],
  failureThreshold: [0, ID],
  successThreshold: [0, ID],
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
      const { value, entry, parent } = site;
      const name = (entry ?? parent?.entry)?.name ?? '';
      const isField = (entry ? parent : parent?.parent)?.schema?.properties !== undefined;
      const range = isField && Object.hasOwn(RANGES, name) ? RANGES[name] : undefined;
      const isOutside =
        value.type === 'number' &&
        range &&
        Number.isInteger(value.value) &&
        (value.value < range[0] || value.value > range[1]);
      const digits = textOf(value.node) ?? '';
      if (isOutside && /mode$/i.test(name) && /^[1-7][0-7]{2}$/.test(digits)) {
        const message = `Without a leading zero the mode ${digits} is decimal and too large, so ${REJECTED}. Write 0${digits}.`;
        yield { at: placeOf(site), message, fixes: octalFix(source, placeOf(site), digits) };
      } else if (isOutside) {
        yield explainFault(
          { type: 'out-of-range', site: { ...site, schema: { minimum: range[0], maximum: range[1] } } },
          REJECTED,
        );
      } else {
        const fault = schemaFaults.find((each) => each.type === 'out-of-range' && each.site.value === value);
        if (fault) yield explainFault(fault, REJECTED);
      }
    }
  },
});

export const schemaRules: readonly Rule<PodSpec>[] = [wrongType, missingKey, invalidChoice, badQuantity, outOfRange];
