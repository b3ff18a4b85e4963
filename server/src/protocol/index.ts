export type * from './graph';
export type * from './live';
export type * from './requests';
