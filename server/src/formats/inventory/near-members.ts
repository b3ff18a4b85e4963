import { cached, NearNames } from '../../core';

/** Up to this many names are cheap enough to compare one by one, which also finds the less near ones. */
const FEW = 200;

const indexOf = cached((members: ReadonlyMap<string, unknown>) => new NearNames(members.keys()));

/** Those of an inventory's groups or hosts that are worth comparing with a name that it lacks. */
export function membersLike(members: ReadonlyMap<string, unknown>, name: string): string[] {
  return members.size <= FEW ? [...members.keys()] : indexOf(members).near(name);
}
