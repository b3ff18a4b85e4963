import fc from 'fast-check';
import { parseAllDocuments } from 'yaml';
import { outputAt } from '../../server/src/workspace';
import { ROOT, workspaceOf } from './workspace';

/** Lines of a `|` block. Any other string in a tree is YAML as it is to be written, with its quotes. */
export class Block {
  constructor(readonly text: string) {}
}

export const styles = fc.record({ step: fc.constantFrom(2, 2, 4, 3), indentsLists: fc.boolean(), notes: fc.boolean() });

const isCollection = (value) =>
  typeof value === 'object' && !(value instanceof Block) && Object.values(value).some((each) => each !== undefined);

function linesOf(value, style): string[] {
  const pad = (lines: string[], width: number) => lines.map((line) => line && ' '.repeat(width) + line);
  const inline = (part) => {
    if (part instanceof Block) return ['|', ...pad(part.text.trimEnd().split('\n'), style.step)];
    return [typeof part === 'object' ? JSON.stringify(part) : `${part}${style.notes ? ' # a note' : ''}`];
  };
  if (Array.isArray(value)) {
    return value.flatMap((item) => {
      const [first, ...rest] = isCollection(item) ? linesOf(item, style) : inline(item);
      return [`- ${first}`, ...pad(rest, 2)];
    });
  }
  return Object.entries(value).flatMap(([key, part]) => {
    if (part === undefined) return [];
    const gap = style.notes ? ['', '# Another note.'] : [];
    if (isCollection(part)) {
      return [
        `${key}:`,
        ...pad(linesOf(part, style), Array.isArray(part) && !style.indentsLists ? 0 : style.step),
        ...gap,
      ];
    }
    const [first, ...rest] = inline(part);
    return [`${key}: ${first}`, ...rest];
  });
}

export const write = (value, style): string => `${linesOf(value, style).join('\n')}\n`;

export const optional = <T>(arbitrary: fc.Arbitrary<T>, oneIn = 2) =>
  fc.oneof({ weight: oneIn - 1, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });

export const scalars = fc.oneof(
  fc.constantFrom('1', '"1"', "'2'", '3', 'true', '"true"', 'yes', 'off', 'text', '"a: b"', '500m', '"500m"', '1.5'),
  fc.constantFrom(new Block('zone: a\nlist:\n  - b')),
);

const lists = fc.array(fc.oneof(scalars, fc.record({ name: fc.constantFrom('a', 'b'), value: scalars })), {
  maxLength: 2,
});

/** Each key keeps its shape, so that most merges work. `more` is what a patch may say in place of any value. */
export function specs(...more) {
  const part = (arbitrary) =>
    optional(more.length > 0 ? fc.oneof({ weight: 5, arbitrary }, fc.constantFrom(...more)) : arbitrary);
  const inner = fc.record({ one: part(scalars), two: part(scalars), list: part(lists) });
  return fc.record({
    one: part(scalars),
    two: part(scalars),
    list: part(lists),
    map: part(fc.record({ one: part(scalars), map: part(inner) })),
  });
}

/** The cluster takes a null for a missing key. */
export function manifestsOf(text: string) {
  const reviver = (_, value) => (value === null ? undefined : value);
  return parseAllDocuments(text, { version: '1.1' })
    .map((document) => {
      if (document.errors.length > 0) throw new Error(`${document.errors[0].message}\n${text}`);
      return document.toJS({ reviver });
    })
    .filter(Boolean);
}

export function ourOutput(files: Record<string, string>, path: string) {
  const { sources, faults, gaps, crash } = outputAt(workspaceOf(files), `${ROOT}/${path}`);
  if (crash) throw new Error(`${crash.finding.message}\n${crash.finding.stack?.join('\n')}`);
  return { manifests: sources.flatMap(({ text }) => manifestsOf(text)), faults, gaps };
}

/** The real result, with `unknown` put wherever ours says so. `tally` counts the values of both sorts. */
export function asFarAsKnown(real, ours, tally: { known: number; unknown: number }) {
  if (ours === '{{ unknown }}') {
    tally.unknown++;
    return ours;
  }
  if (typeof real !== 'object' || typeof ours !== 'object') {
    tally.known++;
    return real;
  }
  if (Array.isArray(real)) return real.map((item, index) => asFarAsKnown(item, ours[index], tally));
  return Object.fromEntries(Object.entries(real).map(([key, value]) => [key, asFarAsKnown(value, ours[key], tally)]));
}
