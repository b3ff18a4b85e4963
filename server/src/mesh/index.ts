export { meshOf } from './build';
export * from './describe';
export * from './findings';
export type * from './model';
