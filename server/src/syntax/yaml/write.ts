import { stringify } from 'yaml';
import type { Json } from '../value';

/** YAML that a 1.1 reader takes for the same data. */
export const toYaml = (data: Json): string =>
  stringify(data, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });
