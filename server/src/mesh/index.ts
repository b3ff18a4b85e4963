export { meshOf } from './build';
export * from './describe';
export * from './findings';
export type * from './model';
export { firstLabel } from './match';
export { changing, see } from './rules/helpers';
export type * as X509 from './certificates/x509';
export * from './compare';
