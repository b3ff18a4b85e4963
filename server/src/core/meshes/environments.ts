import { fileNameOf, partingFolders } from '../folders';

const ENVIRONMENTS = new Set([
  ...['dev', 'devel', 'development', 'sandbox', 'lab'],
  ...['test', 'testing', 'tst', 'qa', 'uat', 'acc', 'acceptance'],
  ...['stage', 'staging', 'stg', 'preprod', 'pre-prod', 'nonprod', 'non-prod'],
  ...['prod', 'production', 'prd'],
]);

/** The last tie-break, for sibling folders about which the files and the settings say nothing. */
export const isNamedLikeEnvironment = (folder: string): boolean => ENVIRONMENTS.has(fileNameOf(folder).toLowerCase());

export const inDifferentEnvironments = (a: string, b: string): boolean =>
  partingFolders(a, b)?.every(isNamedLikeEnvironment) ?? false;
