import { fix, type Fact, type Fix, type PeerFacts, type Place, type Related } from '../../core';

export const here = ({ source, at }: Place): Place => ({ source, at });

export const see = (place: Place, message: string): Related[] => [{ ...here(place), message }];

export const removing = (peer: PeerFacts, title: string): Fix[] => {
  const edits = peer.remove?.();
  return edits ? fix(title, false, ...edits) : [];
};

/** A fix that gives a setting another value. It is never safe, since only the user knows which end is right. */
export function changing<T>(fact: Fact<T>, value: T | null, title: string): Fix[] {
  const edits = fact.change?.(value);
  return edits ? [{ title, safe: false, edits: edits.map((edit) => ({ source: fact.source, ...edit })) }] : [];
}
