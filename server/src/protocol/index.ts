export type * from './graph';
export type * from './live';
