import { BREAKS_LINK, cached, closest, quote, series, type Fact } from '../../core';
import { idOrName, type Dial, type LinkRule, type MeshFinding, type MeshNode } from '../model';
import { changing, dialling, here, listening, pair, see } from './helpers';

const idsOfDiallers = cached((dials: readonly Dial[]) => new Set(dials.map(({ from }) => from.id)));

/** `users` are the dials that the list admits or refuses. An ID that one of them has is no slip. */
function refusal(list: Fact<readonly string[]>, other: MeshNode, users: readonly Dial[]): MeshFinding | undefined {
  const { value: ids } = list;
  if (!ids || other.id === undefined || ids.includes(other.id)) return undefined;
  const inUse = idsOfDiallers(users);
  const slip = closest(
    other.id,
    ids.filter((id) => !inUse.has(id)),
  );
  return {
    ...here(list),
    message: `${quote(list.setting)} has ${ids.length > 0 ? series(ids.map(quote), 'and') : 'nobody'}, but not ${quote(other.id)}, so that link is refused. IDs must match exactly. Add it.`,
    related: see(other.sources[0].id, 'The ID at the other end'),
    fixes: [
      ...changing(list, [...ids, other.id], `Allow ${quote(other.id)}`),
      ...(slip === undefined
        ? []
        : changing(
            list,
            ids.map((id) => (id === slip ? (other.id ?? id) : id)),
            `Change ${quote(slip)} to ${quote(other.id)}`,
          )),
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
  judge: ({ from, to, peer, listener }, _, usersOf) =>
    listener && (refusal(listener.allowedPeers, from, usersOf(listener)) ?? refusal(peer.allowedPeers, to, [])),
};

const costsDiffer: LinkRule = {
  id: 'mesh/costs-differ',
  severity: 'error',
  effect: BREAKS_LINK,
  reason:
    "A peer's `cost` must equal the listener's `nodecost` for the dialler's exact ID, or else its `cost`. Both default to 1. Otherwise the route flickers, and carries nothing.",
  bad: pair(listening(), dialling('hop1:27199', 'cost: 2')),
  good: pair(listening('nodecost: { exec1: 2 }'), dialling('hop1:27199', 'cost: 2')),
  judge({ from, to, peer, listener }, _, usersOf) {
    const costs = listener?.nodeCosts.value;
    if (!listener || costs === undefined || (costs && from.id === undefined)) return undefined;
    const own = costs?.get(from.id ?? '');
    const [offered, expected] = [peer.cost.value, own ?? listener.cost.value];
    if (!offered || !expected || offered === expected) return undefined;
    const inUse = idsOfDiallers(usersOf(listener));
    const spareKeys = [...(costs?.keys() ?? [])].filter((id) => !inUse.has(id));
    const key = own === undefined ? closest(idOrName(from), spareKeys) : undefined;
    const advice =
      key === undefined
        ? 'Make them equal.'
        : `Its "nodecost" has ${quote(key)}, but this node's ID is ${quote(idOrName(from))}.`;
    return {
      ...here(peer.cost),
      message: `This peer's cost is ${offered}, but ${quote(to.name)} expects ${expected}, so the link is refused. ${advice}`,
      related: see(
        own !== undefined || key !== undefined ? listener.nodeCosts : listener.cost,
        `The cost at ${quote(to.name)}`,
      ),
      fixes: changing(peer.cost, expected, `Set the cost to ${expected}`),
    };
  },
};

export const admissionRules: readonly LinkRule[] = [notAllowed, costsDiffer];
