import { createRequire } from 'node:module';

/** Loads a file that the build wrote to `dist`. What only some files need stays out of start-up this way. */
export const loadLate: (name: string) => unknown = (name) => createRequire(import.meta.url)(`#dist/${name}`);

export const distPath: (name: string) => string = (name) => createRequire(import.meta.url).resolve(`#dist/${name}`);
