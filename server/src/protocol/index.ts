export type * from './live';
