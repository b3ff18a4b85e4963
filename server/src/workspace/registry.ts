import { ENGINE_RULES, exampleFiles, type Format, type RuleInfo } from '../core';
import { DRIFT_RULES } from '../diagnosis';
import { formats } from '../formats';
import { MESH_RULES } from '../mesh';

let knownIds: readonly string[] | undefined;

export const ruleIds = (): readonly string[] => (knownIds ??= catalogue().map(({ id }) => id));

export const FORMATS: readonly Format[] = formats(ruleIds);

export interface CatalogueEntry extends RuleInfo {
  readonly badFiles: ReadonlyMap<string, string>;
  readonly goodFiles: ReadonlyMap<string, string>;
}

/** Every rule, by id. */
export function catalogue(): CatalogueEntry[] {
  const entries = new Map<string, CatalogueEntry>();
  for (const { rules, exampleFile } of [
    ...FORMATS,
    { rules: [...MESH_RULES, ...Object.values(DRIFT_RULES), ...ENGINE_RULES], exampleFile: '' },
  ]) {
    const files = (example: string): Map<string, string> =>
      example ? exampleFiles(example, exampleFile) : new Map<string, string>();
    for (const rule of rules) entries.set(rule.id, { ...rule, badFiles: files(rule.bad), goodFiles: files(rule.good) });
  }
  return [...entries.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** The format that a file's name suggests. */
export const likelyFormatOf = (path: string): Format | undefined => FORMATS.find((format) => format.likelyName?.(path));

export const hasLikelyName = (path: string): boolean => likelyFormatOf(path) !== undefined;
