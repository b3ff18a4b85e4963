export * from './actions';
export * from './completion';
export * from './hover';
export * from './rule-page';
export * from './previews';
export * from './live';
export * from './graph';
