export type { Files } from './files';
export * from './drift';
export * from './health';
export * from './jobs';
export { explainPlacement } from './jobs/placement';
export { explainText } from './text';
export * from './overlay';
