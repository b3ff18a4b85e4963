import { quote } from '../../../core';
import { columnOf, itemsOf, parseIni, span, type Scalar, type Span } from '../../../syntax';

/** The part of a value that stands on one line. */
export interface ValueLine {
  readonly text: string;
  readonly start: number;
}

/** One `key = value`. Its place is the key's. */
export interface Option {
  readonly key: string;
  readonly at: Span;
  readonly lines: ValueLine[];
}

export interface ConfigProblem {
  readonly at: Span;
  /** A clause that quotes no value, since ansible.cfg may hold tokens. */
  readonly problem: string;
  readonly advice: string;
}

export interface ParsedConfig {
  readonly sections: Map<string, Map<string, Option>>;
  readonly problems: ConfigProblem[];
}

/** Each section inherits the options of this one, which alone may be opened twice. */
const SHARED_SECTION = 'DEFAULT';

/** Reads a text as Python's configparser does. A `;` after a space starts a comment, and a `#` does not. */
export function parseConfig(text: string): ParsedConfig {
  const config: ParsedConfig = { sections: new Map(), problems: [] };
  let section: Map<string, Option> | undefined;
  let last: Option | undefined;
  for (const line of linesOf(text)) {
    // A line that is indented further than the last key goes on with its value.
    if (last && columnOf(text, line.start) > columnOf(text, last.at.start)) {
      last.lines.push(line);
      continue;
    }
    const header = /^\[(.+)\]/.exec(line.text)?.[1];
    if (header === undefined) {
      last = addOption(config, section, line);
      continue;
    }
    section = openSection(config, header, line);
    last = undefined;
  }
  return config;
}

export function optionIn({ sections }: ParsedConfig, sectionName: string, key: string): Option | undefined {
  const section = sections.get(sectionName);
  if (!section) return undefined;
  return section.get(key) ?? sections.get(SHARED_SECTION)?.get(key);
}

function linesOf(text: string): ValueLine[] {
  const lines = parseIni(text).pairs.flatMap(({ key, value }) => [key, ...itemsOf(value)] as Scalar[]);
  return lines
    .filter((line) => line.text !== '')
    .map((line) => ({ text: line.text.replace(/\s;.*/, '').trimEnd(), start: line.start }));
}

const placeOf = ({ text, start }: ValueLine): Span => span(start, start + text.length);

function openSection({ sections, problems }: ParsedConfig, name: string, line: ValueLine): Map<string, Option> {
  const known = sections.get(name);
  if (known && name !== SHARED_SECTION) {
    problems.push({ at: placeOf(line), problem: `The section [${name}] is here twice`, advice: 'Merge the two.' });
  }
  const section = known ?? new Map<string, Option>();
  sections.set(name, section);
  return section;
}

function addOption(
  { problems }: ParsedConfig,
  section: Map<string, Option> | undefined,
  line: ValueLine,
): Option | undefined {
  if (!section) {
    const advice = 'Start the file with a header such as [defaults].';
    problems.push({ at: placeOf(line), problem: 'This line is in no section', advice });
    return undefined;
  }
  const [head, written] = /^([^=:]+)[=:]\s*/.exec(line.text) ?? [];
  if (head === undefined || written === undefined) {
    const advice = 'Write "key = value", or indent the line if it goes on with a value.';
    problems.push({ at: placeOf(line), problem: 'This line is neither a header nor a setting', advice });
    return undefined;
  }

  const key = written.trimEnd().toLowerCase();
  const at = span(line.start, line.start + key.length);
  if (section.has(key)) {
    problems.push({ at, problem: `${quote(key)} is set twice in this section`, advice: 'Remove one of the two.' });
  }
  const option = { key, at, lines: [{ text: line.text.slice(head.length), start: line.start + head.length }] };
  section.set(key, option);
  return option;
}
