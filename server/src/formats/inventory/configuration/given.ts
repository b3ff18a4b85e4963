import { quote, series } from '../../../core';
import { span, type Span } from '../../../syntax';
import { optionIn, type Option, type ParsedConfig } from './config-parser';
import { SETTING_NAMES, type SettingId, type SettingNames } from './names';

export type Environment = Readonly<Partial<Record<string, string>>>;

/** A setting as the user gave it. */
export interface Given {
  /** The key in the file, or the variable of the environment. */
  readonly name: string;
  readonly text: string;
  /** A value from the environment has no place. */
  readonly at?: Span;
}

export type GivenSettings = ReadonlyMap<SettingId, Given>;

export function givenSettings(config: ParsedConfig | undefined, environment: Environment = {}): GivenSettings {
  const all = new Map<SettingId, Given>();
  for (const [id, names] of Object.entries(SETTING_NAMES)) {
    const given = fromEnvironment(names, environment) ?? (config && fromFile(names, config));
    if (given) all.set(id as SettingId, given);
  }
  return all;
}

function fromEnvironment({ variables }: SettingNames, environment: Environment): Given | undefined {
  const name = variables.findLast((each) => environment[each] !== undefined);
  return name === undefined ? undefined : { name, text: environment[name] ?? '' };
}

function fromFile({ keys, choices }: SettingNames, config: ParsedConfig): Given | undefined {
  const option = keys.flatMap(([section, key]) => optionIn(config, section, key) ?? []).at(-1);
  if (!option) return undefined;
  const text = option.lines.map((line) => line.text).join('\n');
  return { name: option.key, text: choices ? unquoted(text) : text, at: placeOf(option) };
}

function placeOf({ at, lines: [first] }: Option): Span {
  return first ? span(at.start, first.start + first.text.length) : at;
}

const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/s, '$2');

/** A list as Ansible reads it. Each item may have quotes of its own. */
export const listIn = (given: Given | undefined): string[] | undefined =>
  given?.text.split(',').map((item) => unquoted(item.trim()));

export const isOn = (given: Given | undefined): boolean => /^(?:y|yes|on|1|true|t)$/i.test(given?.text.trim() ?? '');

/** What is to be said of one setting. */
export interface SettingRemark {
  readonly at: Span | undefined;
  readonly message: string;
}

export const DOES_NOT_START = 'Ansible does not start';

/** The settings whose value is none of their choices. */
export function invalidChoices(all: GivenSettings): SettingRemark[] {
  return [...all].flatMap(([id, { name, text, at }]) => {
    const { choices } = SETTING_NAMES[id];
    if (!choices || choices.includes(text)) return [];
    const problem = `${quote(name)} must be ${series(choices.map(quote), 'or')}, so ${DOES_NOT_START}.`;
    const advice = text.includes('#') ? 'Only ";" starts a comment after a value.' : 'Write one of these.';
    return [{ at, message: `${problem} ${advice}` }];
  });
}
