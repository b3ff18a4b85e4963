import { BREAKS_LINK, cached, closest, quote, series, type Fact, type Fix, type ListenerFacts } from '../../core';
import { idOrName, type Dial, type LinkRule, type MeshFinding, type MeshNode } from '../model';
import { dialling, listening, pair } from './examples';
import { changing, here, see } from './helpers';
import { costOtherThanOne, listWithoutAwx } from './awx-links';

const idsOfDiallers = cached((dials: readonly Dial[]) => new Set(dials.map(({ from }) => from.id)));

/** `users` are the dials that the list admits or refuses. An ID that one of them has is not taken for a misspelling. */
function correctMisspeltId(list: Fact<readonly string[]>, refusedId: string, users: readonly Dial[]): Fix[] {
  const ids = list.value ?? [];
  const inUse = idsOfDiallers(users);
  const unused = ids.filter((id) => !inUse.has(id));
  const misspelt = closest(refusedId, unused);
  if (misspelt === undefined) return [];
  const corrected = ids.map((id) => (id === misspelt ? refusedId : id));
  return changing(list, corrected, `Change ${quote(misspelt)} to ${quote(refusedId)}`);
}

function refusal(list: Fact<readonly string[]>, other: MeshNode, users: readonly Dial[]): MeshFinding | undefined {
  const ids = list.value;
  if (!ids || other.id === undefined || ids.includes(other.id)) return undefined;
  const allowed = ids.length > 0 ? series(ids.map(quote), 'and') : 'nobody';
  return {
    ...here(list),
    message: `${quote(list.setting)} has ${allowed}, but not ${quote(other.id)}, so that link is refused. IDs must match exactly. Add it.`,
    related: see(other.sources[0].id, 'The ID at the other end'),
    fixes: [
      ...changing(list, [...ids, other.id], `Allow ${quote(other.id)}`),
      ...correctMisspeltId(list, other.id, users),
    ],
  };
}

const notAllowed: LinkRule = {
  id: 'mesh/peer-not-allowed',
  severity: 'error',
  effect: BREAKS_LINK,
  reason:
    '`allowedpeers`, on either end, must hold the other node\'s exact ID. Receptor logs "Connection established", and then drops the link.',
  bad: pair(listening('allowedpeers: [control1]'), dialling()),
  good: pair(listening('allowedpeers: [control1, exec1]'), dialling()),
  judge(dial, _, usersOf) {
    const { from, to, peer, listener } = dial;
    if (!listener) return undefined;
    if (from.isImplied) return listWithoutAwx(dial, listener, idsOfDiallers(usersOf(listener)));
    return refusal(listener.allowedPeers, from, usersOf(listener)) ?? refusal(peer.allowedPeers, to, []);
  },
};

/** Keeps the peer's cost, for this node alone, so that the listener's other links stay as they are. */
function acceptCost({ from, to }: Dial, { nodeCosts }: ListenerFacts, cost: number): Fix[] {
  if (from.id === undefined) return [];
  const costs = new Map(nodeCosts.value).set(from.id, cost);
  return changing(nodeCosts, costs, `Give this node the cost ${cost} in the "nodecost" of ${quote(to.name)}`);
}

const costsDiffer: LinkRule = {
  id: 'mesh/costs-differ',
  severity: 'error',
  effect: BREAKS_LINK,
  reason:
    "A peer's `cost` must equal the listener's `nodecost` for the dialler's exact ID, or else its `cost`. Both default to 1. Otherwise the route flickers, and carries nothing.",
  bad: pair(listening(), dialling('hop1:27199', 'cost: 2')),
  good: pair(listening('nodecost: { exec1: 2 }'), dialling('hop1:27199', 'cost: 2')),
  judge(dial, _, usersOf) {
    const { from, to, peer, listener } = dial;
    if (listener && from.isImplied) return costOtherThanOne(dial, listener, idsOfDiallers(usersOf(listener)));
    const costs = listener?.nodeCosts.value;
    if (!listener || costs === undefined) return undefined;
    const dependsOnUnknownId = costs !== null && from.id === undefined;
    if (dependsOnUnknownId) return undefined;
    const nodeCost = costs?.get(from.id ?? '');
    const offered = peer.cost.value;
    const expected = nodeCost ?? listener.cost.value;
    if (!offered || !expected || offered === expected) return undefined;
    const inUse = idsOfDiallers(usersOf(listener));
    const spareKeys = [...(costs?.keys() ?? [])].filter((id) => !inUse.has(id));
    const misspeltKey = nodeCost === undefined ? closest(idOrName(from), spareKeys) : undefined;
    const advice =
      misspeltKey === undefined
        ? 'Make them equal.'
        : `Its "nodecost" has ${quote(misspeltKey)}, but this node's ID is ${quote(idOrName(from))}.`;
    const isAboutNodeCost = nodeCost !== undefined || misspeltKey !== undefined;
    return {
      ...here(peer.cost),
      message: `This peer's cost is ${offered}, but ${quote(to.name)} expects ${expected}, so the link is refused. ${advice}`,
      related: see(isAboutNodeCost ? listener.nodeCosts : listener.cost, `The cost at ${quote(to.name)}`),
      fixes: [...changing(peer.cost, expected, `Set the cost to ${expected}`), ...acceptCost(dial, listener, offered)],
    };
  },
};

export const admissionRules: readonly LinkRule[] = [notAllowed, costsDiffer];
