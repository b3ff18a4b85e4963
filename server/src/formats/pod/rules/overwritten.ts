import { defineRule, quote, type Rule } from '../../../core';
import { entryOf, get, listOf, span, type Value } from '../../../syntax';
import { STANDARD_ARGS } from '../effective';
import { isWorker, type PodSpec } from '../spec';
import { withWorker } from './examples';

export const overwritten: Rule<PodSpec> = defineRule({
  id: 'pod/overwritten',
  severity: 'hint',
  reason: 'AWX or receptor sets this field for every job, whatever it says. It does no harm, so editors only dim it.',
  bad: withWorker('image: registry.example.com/my-ee'),
  good: withWorker('imagePullPolicy: Always'),
  *check({ override }) {
    const containers = listOf(get(override, 'spec', 'containers'));
    const worker = containers.find(isWorker);
    const fields: [holder: Value | undefined, name: string, replacement: string][] = [
      [get(override, 'metadata'), 'name', '"automation-job-", the job\'s id and a random ending'],
      [get(override, 'spec'), 'restartPolicy', 'Never'],
      [containers[0], 'image', "the image of the job's execution environment"],
      [containers[0], 'args', STANDARD_ARGS.join(' ')],
      [worker, 'stdin', 'true'],
      [worker, 'stdinOnce', 'true'],
    ];
    for (const [holder, name, replacement] of fields) {
      const { key, value } = entryOf(holder, name) ?? {};
      if (!key?.node || !value?.node) continue;
      const at = span(key.node.start, Math.max(key.node.end, value.node.end));
      yield { at, unnecessary: true, message: `AWX overwrites ${quote(name)} with ${replacement}.` };
    }
  },
});
