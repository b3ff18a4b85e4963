const RUNS = Number(process.env.PROPERTY_RUNS ?? 1);

/** Seeded and quick, unless the environment asks for another seed or for more runs. */
export const options = (numRuns) => ({ seed: Number(process.env.PROPERTY_SEED ?? 27199), numRuns: numRuns * RUNS });
