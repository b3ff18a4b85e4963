import { dirname } from 'pathe';
import { cached, pathFrom, type EncodedModel, type Source } from '../../../core';
import { span, type Span } from '../../../syntax';
import { optionIn, parseConfig, type ParsedConfig, type ValueLine } from './config-parser';
import { DOES_NOT_START, givenSettings, type GivenSettings } from './given';
import { settingsFrom, type AnsibleSettings } from './settings';

export interface InventoryPath {
  readonly written: string;
  readonly at: Span;
  /** It is unknown where it depends on the environment. */
  readonly path: string | undefined;
}

export interface AnsibleCfg extends EncodedModel {
  /** Jinja must render it before Ansible reads it. */
  readonly isTemplate: boolean;
  readonly parsed: ParsedConfig;
  readonly inventories: readonly InventoryPath[];
  readonly given: GivenSettings;
  readonly settings: AnsibleSettings;
}

/** A line that starts with a Jinja tag, or a value that does. Ansible's own `{{CWD}}` is none. */
const JINJA_LINE = /^[ \t]*(?:\w+[ \t]*=[ \t]*)?\{(?:[%#]|\{(?!CWD))/m;

export const readAnsibleCfg: (source: Source) => AnsibleCfg = cached((source) => {
  const parsed = parseConfig(source.text);
  const given = givenSettings(parsed);
  const inventoryLines = optionIn(parsed, 'defaults', 'inventory')?.lines ?? [];
  return {
    source,
    refusal: `${DOES_NOT_START}.`,
    refusedEncodings: ['utf-8-bom', 'utf-16le', 'utf-16be'],
    isTemplate: JINJA_LINE.test(source.text),
    parsed,
    inventories: inventoryLines.flatMap((line) => pathsOn(line, source)),
    given,
    settings: settingsFrom(given),
  };
});

function pathsOn({ text, start }: ValueLine, source: Source): InventoryPath[] {
  return [...text.matchAll(/[^,\s](?:[^,]*[^,\s])?/g)].map(({ 0: written, index }) => ({
    written,
    at: span(start + index, start + index + written.length),
    path: /^~|\$|\{\{/.test(written) ? undefined : pathFrom(dirname(source.path), written),
  }));
}
