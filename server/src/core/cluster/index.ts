export * from './objects';
export * from './references';
export * from './requirements';
export * from './rights';
