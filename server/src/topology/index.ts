export * from './algorithms';
export * from './picture';
export * from './what-if';
