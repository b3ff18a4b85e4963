import { count, groupBy, quantityOf, series } from '../../core';
import type { ClusterNode } from '../../protocol';
import { stringValue } from '../../syntax';
import type { Draft } from '../report';
import { dataList, dataOf, placeOfField, type Data, type Written } from './fields';

/** Why a node cannot take the pod, and the field that says so. */
type Misfit = readonly [field: string, why: string];

function holds({ operator, values }: Data, actual: string | undefined): boolean {
  const listed = Array.isArray(values) ? values.map(String) : [];
  if (operator === 'In' || operator === 'NotIn')
    return (actual !== undefined && listed.includes(actual)) === (operator === 'In');
  if (operator === 'Exists' || operator === 'DoesNotExist') return (actual !== undefined) === (operator === 'Exists');
  return operator === 'Gt' ? Number(actual) > Number(listed[0]) : Number(actual) < Number(listed[0]);
}

const amountOf = (quantity: unknown): number => quantityOf(stringValue(String(quantity)))?.amount ?? 0;

function requestOf(spec: Data, resource: string): number {
  const amounts = (list: unknown): number[] =>
    dataList(list).map(({ resources }) =>
      amountOf(dataOf(dataOf(resources).requests)[resource] ?? dataOf(dataOf(resources).limits)[resource]),
    );
  return Math.max(
    amounts(spec.containers).reduce((a, b) => a + b, 0),
    ...amounts(spec.initContainers),
  );
}

function misfitOf(spec: Data, { name, labels, taints, allocatable }: ClusterNode): Misfit | undefined {
  const labelOf = (key: unknown): string | undefined =>
    Object.hasOwn(labels, String(key)) ? labels[String(key)] : undefined;
  if (spec.nodeName && spec.nodeName !== name) return ['spec.nodeName', 'not the node that nodeName gives'];
  const lacking = Object.entries(dataOf(spec.nodeSelector)).find(([key, value]) => labelOf(key) !== value);
  if (lacking) return [`spec.nodeSelector[${lacking[0]}]`, `without the label ${lacking[0]}=${String(lacking[1])}`];
  const terms = dataList(
    dataOf(dataOf(dataOf(spec.affinity).nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution).nodeSelectorTerms,
  );
  const meets = ({ matchExpressions, matchFields }: Data): boolean =>
    dataList(matchExpressions).every((each) => holds(each, labelOf(each.key))) &&
    dataList(matchFields).every((each) => holds(each, name));
  if (terms.length > 0 && !terms.some(meets)) return ['spec.affinity.nodeAffinity', 'outside the node affinity'];
  const isTolerated = (taint: ClusterNode['taints'][number]): boolean =>
    dataList(spec.tolerations).some(
      ({ key, operator, value = '', effect }) =>
        (!effect || effect === taint.effect) &&
        (operator === 'Exists' ? !key || key === taint.key : key === taint.key && value === taint.value),
    );
  // A pod that names its node does not pass the scheduler.
  const barring = spec.nodeName ? ['NoExecute'] : ['NoSchedule', 'NoExecute'];
  const taint = taints.find((each) => barring.includes(each.effect) && !isTolerated(each));
  if (taint)
    return [
      'spec.tolerations',
      `with the taint ${taint.key}${taint.value && `=${taint.value}`}:${taint.effect}, which the pod does not tolerate`,
    ];
  const asked = dataList(spec.containers).flatMap(({ resources }) =>
    ['requests', 'limits'].flatMap((side) => Object.keys(dataOf(dataOf(resources)[side]))),
  );
  // A node that has not reported its size yet may have any.
  const short =
    Object.keys(allocatable).length > 0 &&
    asked.find(
      (resource) =>
        (resource in allocatable || resource.includes('/')) &&
        requestOf(spec, resource) > amountOf(allocatable[resource]),
    );
  return short
    ? [`spec.containers[0].resources.requests[${short}]`, `with less ${short} in all than the pod requests`]
    : undefined;
}

/** Nothing if some node fits. How full the nodes are just now plays no part. */
export function schedulingCauses(spec: Data, nodes: readonly ClusterNode[], written: Written): Draft[] {
  const misfits = nodes.flatMap((node) => {
    const misfit = misfitOf(spec, node);
    return misfit ? [{ name: node.name, field: misfit[0], why: misfit[1] }] : [];
  });
  if (misfits.length < nodes.length) return [];
  const reasons = [...groupBy(misfits, ({ why }) => why)].map(([why, same]) => ({
    field: same[0]?.field ?? '',
    text: `${count(same.length, 'node')} ${why}: ${series(
      same.map(({ name }) => name),
      'and',
      3,
    )}`,
  }));
  const places = reasons.slice(0, 5).flatMap(({ field, text }) => placeOfField(written, field, text));
  return [
    {
      id: 'no-node-fits',
      title: 'No node fits the pod, so a job would read running for two hours, and then fail.',
      evidence:
        nodes.length === 0 ? ['The cluster lists no nodes.'] : places.length > 0 ? [] : reasons.map(({ text }) => text),
      advice: [
        'Correct the selector, tolerations or requests, or label a node. If an autoscaler adds such a node on demand, nothing is wrong.',
      ],
      places: nodes.length === 0 ? placeOfField(written, 'spec.nodeSelector', 'The selector') : places,
    },
  ];
}
