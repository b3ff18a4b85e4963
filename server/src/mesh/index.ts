export { meshesOf, meshesWith } from './build';
export type * as X509 from './certificates/x509';
export * from './describe';
export * from './diff';
export * from './findings';
export type * from './model';
export { idOrName } from './model';
export { linkProblem } from './problems';
export { changing, see } from './rules/helpers';
