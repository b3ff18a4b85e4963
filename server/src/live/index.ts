export * from './awx/client';
export * from './awx/health';
export * from './awx/instances';
export * from './errors';
