import { pasteDamageAt, placesOfFaults, type Lookalike, type Source } from '../../core';
import { entriesOf, visitValues, type MapValue, type Span } from '../../syntax';
import { REFUSAL, type PodSpec } from './spec';

/** The characters that came with a paste and changed a pod spec's meaning. */
export interface Paste {
  readonly damage: readonly Lookalike[];
  /** A sentence on what AWX does with the text. */
  readonly consequence: string;
  /** What AWX still reads. Nothing where it launches its default pod. */
  readonly override: MapValue | undefined;
}

const KEYS_DROPPED = 'The damaged keys are dropped without a word, with all that they hold.';
const POD_REFUSED = 'The pod is then invalid, so no job can start.';

/** `ignoredParts` are the documents that AWX cannot use, and `pods` come from those that parse. */
export function pasteIn(source: Source, ignoredParts: readonly Span[], pods: readonly PodSpec[]): Paste | undefined {
  const fatal = pasteDamageAt(source, ignoredParts);
  if (fatal.length > 0) return { damage: fatal, consequence: REFUSAL, override: undefined };

  for (const pod of pods) {
    const damage = pasteDamageAt(source, [...keysIn(pod), ...placesOfFaults(pod.schemaFaults)]);
    if (damage.length === 0) continue;
    const consequence = onlyLosesKeys(pod) ? KEYS_DROPPED : POD_REFUSED;
    return { damage, consequence, override: losesEverything(pod) ? undefined : pod.override };
  }
  return undefined;
}

/** The schema leaves the keys of labels open, but the API server takes none of these characters in them. */
function keysIn({ override }: PodSpec): Span[] {
  const keys: Span[] = [];
  visitValues(override, (value) => {
    for (const { key } of entriesOf(value)) {
      if (key.node) keys.push(key.node);
    }
  });
  return keys;
}

const onlyLosesKeys = ({ schemaFaults }: PodSpec): boolean =>
  schemaFaults.length > 0 && schemaFaults.every(({ type }) => type === 'unknown-key');

function losesEverything({ override }: PodSpec): boolean {
  return ['apiVersion', 'kind', 'metadata', 'spec'].every((key) => !override.entries.has(key));
}
