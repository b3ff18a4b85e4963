import { dirname } from 'pathe';
import { cached, pathFrom, type Source } from '../../core';
import { columnOf, itemsOf, parseIni, span, textOf, type Span } from '../../syntax';
import { IGNORED_BY_DEFAULT, type IgnoredNames } from './ignored-names';

export interface InventoryPath {
  readonly written: string;
  readonly at: Span;
  /** It is unknown where it depends on the environment. */
  readonly path: string | undefined;
}

export interface AnsibleCfg {
  readonly source: Source;
  readonly inventories: readonly InventoryPath[];
  readonly mergesMappings: boolean;
  readonly ignored: IgnoredNames;
}

/** The part of a setting's value that stands on one line. */
interface ValueLine {
  readonly text: string;
  readonly start: number;
}

/** The lines of each value, by section and key. */
type Settings = ReadonlyMap<string, ReadonlyMap<string, readonly ValueLine[]>>;

export const readAnsibleCfg: (source: Source) => AnsibleCfg = cached((source) => {
  const settings = readSettings(source);
  const linesOf = (name: string, key: string): readonly ValueLine[] | undefined => {
    const section = settings.get(name);
    if (!section) return undefined;
    return section.get(key) ?? settings.get('DEFAULT')?.get(key);
  };
  // Each ignore setting has two names, and the one under [inventory] wins.
  const ignoreSetting = (key: string): string[] | undefined => {
    const lines = linesOf('inventory', key) ?? linesOf('defaults', `inventory_${key}`);
    return lines && splitList(joined(lines));
  };
  return {
    source,
    inventories: (linesOf('defaults', 'inventory') ?? []).flatMap((line) => pathsOn(line, source)),
    mergesMappings: unquoted(joined(linesOf('defaults', 'hash_behaviour') ?? [])) === 'merge',
    ignored: {
      extensions: ignoreSetting('ignore_extensions') ?? IGNORED_BY_DEFAULT.extensions,
      patterns: ignoreSetting('ignore_patterns') ?? IGNORED_BY_DEFAULT.patterns,
    },
  };
});

/** A list as Ansible reads it from a setting or from the environment. Each item may have quotes of its own. */
export const splitList = (text: string): string[] => text.split(',').map((item) => unquoted(item.trim()));

const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/s, '$2');

const joined = (lines: readonly ValueLine[]): string => lines.map(({ text }) => text).join('\n');

/** Reads the file as Python's configparser does. A `;` after a space starts a comment, and a `#` does not. */
function readSettings({ text }: Source): Settings {
  const settings = new Map<string, Map<string, ValueLine[]>>();
  for (const { key: header, value: body } of parseIni(text).pairs) {
    const name = /^\[([^\]]*)/.exec(textOf(header) ?? '')?.[1] ?? '';
    const section = settings.get(name) ?? new Map<string, ValueLine[]>();
    settings.set(name, section);
    let last: { column: number; lines: ValueLine[] } | undefined;
    for (const line of itemsOf(body)) {
      const content = (textOf(line) ?? '').replace(/\s;.*/, '').trimEnd();
      const column = columnOf(text, line.start);
      // A line that is indented further than the last key goes on with its value.
      if (last && column > last.column) {
        last.lines.push({ text: content, start: line.start });
        continue;
      }
      const [head, key] = /^([^=:]+)[=:]\s*/.exec(content) ?? [];
      if (head === undefined || key === undefined) continue;
      last = { column, lines: [{ text: content.slice(head.length), start: line.start + head.length }] };
      section.set(key.trimEnd().toLowerCase(), last.lines);
    }
  }
  return settings;
}

function pathsOn({ text, start }: ValueLine, source: Source): InventoryPath[] {
  return [...text.matchAll(/[^,\s](?:[^,]*[^,\s])?/g)].map(({ 0: written, index }) => ({
    written,
    at: span(start + index, start + index + written.length),
    path: /^~|\$|\{\{/.test(written) ? undefined : pathFrom(dirname(source.path), written),
  }));
}
