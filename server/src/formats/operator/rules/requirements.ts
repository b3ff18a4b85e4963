import {
  amountsIn,
  anchor,
  defineRule,
  impossibleAmount,
  notAQuantity,
  requestsAboveLimits,
  unknownResource,
  unlikelyAmount,
  type Amount,
  type Finding,
  type Rule,
} from '../../../core';
import { entriesOf, get, type Value } from '../../../syntax';
import { serversIn } from '../fields';
import { fieldSchemaOf, type OperatorFile, type Resource } from '../model';
import { awx } from './examples';

const NO_PODS = 'the operator cannot create its pods';
const NO_CLAIM = 'the operator cannot create its volume claim';

/** An amount that the resource's own schema refuses has a finding already. */
function isReported({ schemaFaults }: Resource, { key, value }: Amount): boolean {
  return schemaFaults.some((fault) =>
    fault.type === 'unknown-key' ? fault.entry.key === key : fault.site.value === value,
  );
}

function judgeAmount(amount: Amount): Finding | undefined {
  const { name, value } = amount;
  const refusal =
    unknownResource(amount, NO_PODS) ??
    notAQuantity(value, anchor(value), name, NO_PODS) ??
    impossibleAmount(amount, NO_PODS);
  if (refusal) return refusal;
  const unlikely = unlikelyAmount(amount, 'container');
  return unlikely && { ...unlikely, severity: 'warning' };
}

function judgeContainer(server: Resource, requirements: Value): Finding[] {
  const amounts = amountsIn(requirements);
  const sound = amounts.filter((amount) => !isReported(server, amount));
  const findings = sound.flatMap((amount) => judgeAmount(amount) ?? []);
  // A limit of "512m" bytes is below any request, but the fault is its unit.
  const areComparable = sound.length === amounts.length && findings.length === 0;
  return areComparable ? requestsAboveLimits(server.source, requirements, NO_PODS) : findings;
}

function judgeClaimSizes({ value }: Resource): Finding[] {
  const spec = get(value, 'spec');
  const sizes = [
    get(spec, 'projects_storage_size'),
    get(spec, 'postgres_storage_requirements', 'requests', 'storage'),
    get(spec, 'postgres_storage_requirements', 'limits', 'storage'),
  ];
  const written = sizes.filter((size) => size?.type === 'string').filter((size) => size.value !== '');
  return written.flatMap((size) => notAQuantity(size, anchor(size), 'storage', NO_CLAIM) ?? []);
}

const withMemory = (limit: string): string =>
  awx(`task_resource_requirements:\n  requests:\n    memory: 2Gi\n  limits:\n    memory: ${limit}`);

export const badRequirements: Rule<OperatorFile> = defineRule({
  id: 'operator/bad-resource-requirements',
  severity: 'error',
  reason:
    "The resource takes any text as an amount, and the operator pastes it into its pods. So they are judged as a pod's are: a quantity has a known unit, a request is not above its limit, and a container has no `storage`. An amount that is valid but absurd, such as `512m` of memory, is a warning.",
  bad: withMemory('1Gi'),
  good: withMemory('4Gi'),
  *check(file) {
    for (const server of serversIn(file)) {
      for (const { name, value } of entriesOf(get(server.value, 'spec'))) {
        const isOfContainer = name.endsWith('_resource_requirements') && fieldSchemaOf(server.written, name);
        if (isOfContainer) yield* judgeContainer(server, value);
      }
      yield* judgeClaimSizes(server);
    }
  },
});
