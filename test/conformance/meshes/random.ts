import { createHash } from 'node:crypto';

/** Choices that depend on `seed` alone, so that a mesh is the same whatever the amount. */
export function randomFrom(seed: string) {
  let count = 0;
  const fraction = () => createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    chance: (probability: number) => fraction() < probability,
    pick: <T>(options: readonly T[]): T => options[Math.floor(fraction() * options.length)],
  };
}

export type Random = ReturnType<typeof randomFrom>;
