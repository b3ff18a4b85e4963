import { inFile, type Source } from '../core';
import { referencesIn, type TriedPod } from '../diagnosis';
import { launchedPod } from '../formats/pod';
import type { Refused } from '../protocol';
import { get, stringOf, visitValues, type Node, type Value } from '../syntax';
import { rangeOf } from '../workspace';

/** A pod spec as the pod that a cluster can be asked about. */
export function podToTry(source: Source, subject: string): TriedPod | Refused {
  const launched = launchedPod(source);
  if (!launched) {
    return { refusal: 'This pod spec has Jinja statements, so its pod is known only once it is rendered.' };
  }
  const { pod, override, effective, ignored } = launched;
  const template = firstUnknownIn(effective);
  if (template) {
    const line = rangeOf(inFile({ source, at: template })).start.line + 1;
    return { refusal: `Line ${line} has a template, so the pod is known only once it is rendered.` };
  }
  const trial = {
    pod: pod as object,
    namespace: stringOf(get(override, 'metadata', 'namespace')),
    references: referencesIn(pod),
  };
  return { subject, source, override, ignored, trial };
}

function firstUnknownIn(root: Value): Node | undefined {
  const unknown: Value[] = [];
  visitValues(root, (value) => {
    if (value.type === 'unknown') unknown.push(value);
  });
  return unknown[0]?.node;
}
