export type * from './graph';
export type * from './jobs';
export type * from './live';
export type * from './report';
export type * from './requests';
export type * from './dialogue';
export type * from './topology';
