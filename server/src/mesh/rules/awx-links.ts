import { quote, UNKNOWN_EFFECT, type ListenerFacts } from '../../core';
import type { Dial, MeshFinding } from '../model';
import { changing, here, see } from './helpers';

// The link rules say these where the dialler is AWX. It has no file and no settings, so the listener must change.

const askedHere = ({ peer }: Dial): MeshFinding['related'] => see(peer.host, 'AWX dials this node');

export const listenerWithoutTls = (dial: Dial, { secure }: ListenerFacts): MeshFinding => ({
  ...here(secure),
  message: `AWX dials this listener, always with TLS, but it has none, so AWX cannot connect. Set ${quote(secure.setting)} here.`,
  related: askedHere(dial),
  fixes: changing(secure, true, 'Listen with TLS'),
});

export const listenerOfOtherProtocol = (dial: Dial, { protocol, port }: ListenerFacts): MeshFinding => ({
  ...here(protocol),
  message: `AWX dials port ${port.value ?? 0} with tcp, but this listener speaks ${protocol.value ?? ''}, so AWX cannot connect. Give it a tcp listener there.`,
  related: askedHere(dial),
  fixes: changing(protocol, 'tcp', 'Listen with tcp'),
});

const POD_NAME = "AWX's node ID is the name of its pod, which changes with each rollout";

/** A name that no other dialler has may be that of AWX's present pod. Then the link works, until the next rollout. */
const UNTIL_ROLLOUT = { severity: 'warning', effect: UNKNOWN_EFFECT } as const;

export function listWithoutAwx(
  dial: Dial,
  { allowedPeers }: ListenerFacts,
  otherIds: ReadonlySet<unknown>,
): MeshFinding | undefined {
  if (!allowedPeers.value) return undefined;
  const mayNamePod = allowedPeers.value.some((id) => !otherIds.has(id));
  const outcome = mayNamePod ? 'so AWX is turned away, by its next rollout at the latest' : 'so AWX is turned away';
  return {
    ...here(allowedPeers),
    ...(mayNamePod && UNTIL_ROLLOUT),
    message: `AWX dials this listener, and ${quote(allowedPeers.setting)} cannot name it: ${POD_NAME}, ${outcome}. Remove the list, or give the other nodes a listener of their own.`,
    related: askedHere(dial),
    fixes: changing(allowedPeers, null, 'Allow every node with a trusted certificate'),
  };
}

export function costOtherThanOne(
  dial: Dial,
  { cost, nodeCosts }: ListenerFacts,
  otherIds: ReadonlySet<unknown>,
): MeshFinding | undefined {
  if (!cost.value || cost.value === 1 || nodeCosts.value === undefined) return undefined;
  const mayNamePod = [...(nodeCosts.value ?? [])].some(([id, own]) => own === 1 && !otherIds.has(id));
  return {
    ...here(cost),
    ...(mayNamePod && UNTIL_ROLLOUT),
    message: `AWX dials this listener at cost 1, but its cost is ${cost.value}, so that link is refused. Leave the cost at 1, and give the other nodes theirs in "nodecost": ${POD_NAME}.`,
    related: askedHere(dial),
  };
}
