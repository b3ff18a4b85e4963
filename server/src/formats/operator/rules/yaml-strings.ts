import {
  defineRule,
  embedString,
  explainFault,
  quote,
  templatedYamlOf,
  templateLogicIn,
  validate,
  validatorFor,
  type Finding,
  type Rule,
  type Source,
} from '../../../core';
import {
  ansibleYaml,
  entriesOf,
  get,
  load,
  mapValue,
  stringValue,
  withTemplates,
  type Entry,
  type Value,
} from '../../../syntax';
import { podPathOf, type OperatorFile, type Resource } from '../model';
import { ingress, ROUTE } from './examples';

/** A 0 is the first item of a list. */
type Path = readonly (string | 0)[];

const EFFECT = 'the operator cannot create its objects';

/** Judges a value by the Pod's schema, at the place where it will stand. */
function podFaults(value: Value, path: Path, { name, key }: Pick<Entry, 'name' | 'key'>): Finding[] {
  const pod = path.reduceRight<Value>(
    (inner, step) =>
      step === 0 ? { type: 'list', items: [inner] } : mapValue([{ name: step, key: stringValue(step), value: inner }]),
    value,
  );
  return validate(pod, validatorFor('pod'))
    .filter(({ site }) => site.value.node)
    .map((fault) => {
      const site = fault.site.value === value ? { ...fault.site, entry: { name, key, value } } : fault.site;
      return fault.type === 'unknown-key'
        ? { ...explainFault({ ...fault, site }, 'it has no effect'), severity: 'warning' }
        : explainFault({ ...fault, site }, EFFECT);
    });
}

function faultsInString(inner: Source, path: Path, name: string): Finding[] {
  const { value, problems } = load(templatedYamlOf(inner), withTemplates(ansibleYaml));
  const broken = problems.map(({ at, message }): Finding => ({
    at,
    message: `The YAML in ${quote(name)} does not parse, so ${EFFECT}. ${message}`,
  }));
  const findings = broken.length > 0 ? broken : podFaults(value, path, { name, key: stringValue(name) });
  return findings.map((finding) => ({
    ...finding,
    at: inner.embedding?.toHost(finding.at) ?? finding.at,
    fixes: (finding.fixes ?? []).map((each) => ({
      ...each,
      edits: each.edits.map((edit) => ({ ...edit, source: inner })),
    })),
  }));
}

export const badPodField: Rule<OperatorFile> = defineRule({
  id: 'operator/bad-pod-field',
  severity: 'error',
  reason:
    "The operator pastes fields such as `node_selector` and `tolerations` into the objects that it makes. The resource applies whatever they hold, and the Deployment or Ingress is refused later, in the operator's log. An unknown key inside is a warning.",
  bad: ingress(`${ROUTE}\nnode_selector: |\n  edge: true`),
  good: ingress(`${ROUTE}\nnode_selector: |\n  edge: "true"`),
  *check({ resources }) {
    for (const resource of resources) {
      for (const entry of entriesOf(get(resource.value, 'spec'))) yield* faultsInField(resource, entry);
    }
  },
});

function faultsInField({ source, written, schemaFaults }: Resource, entry: Entry): Finding[] {
  const { name, value } = entry;
  const path = podPathOf(written, name);
  if (!path) return [];
  const isReported = schemaFaults.some(
    (fault) => fault.site.value === value || (fault.type === 'unknown-key' && fault.entry === entry),
  );
  if (isReported) return [];
  if (value.type === 'map') return podFaults(value, path, entry);
  if (value.node?.kind !== 'scalar') return [];

  // A string of several lines is unknown if it has any template, but its other lines can still be judged.
  const holdsYaml = value.type === 'string' || value.node.text.includes('\n');
  if (!holdsYaml) return [];
  const inner = embedString(source, value.node);
  return templateLogicIn(inner) ? [] : faultsInString(inner, path, name);
}
