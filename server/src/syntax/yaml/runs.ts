import { parseDocument } from 'yaml';
import { HUGE, LIMITS } from '../limits';
import type { Span } from '../tree';
import { convert, LimitExceeded, newConversion, OPTIONS, tooMany, type Hole, type Run } from './convert';
import { cutIntoRuns } from './cut';
import { applyPatches } from './mend';

const STAND_INS = { mapping: '_: _ #', sequence: '- _ #' } as const;
/** Once this much text has failed to parse in runs, the rest is not tried. */
const HOPELESS = 2_000_000;

/** A run is kept for as long as some file's tree has it. */
const known = new Map<string, WeakRef<Run>>();
/** And those of the last long text, whose tree may be let go before the next version is parsed. */
const latest = { holes: new Map<number, Hole>() };
const forgetter = new FinalizationRegistry((key: string) => known.get(key)?.deref() ?? known.delete(key));

/** Nothing where the text has a fault, or needs what stands around it. */
function parseRun(original: string, parsed: string): Run | undefined {
  const { contents, errors } = parseDocument(parsed, OPTIONS);
  if (!contents || errors.length > 0 || /^ *\t/m.test(parsed)) return undefined;
  const state = newConversion(original, parsed);
  try {
    const node = convert(contents, state, LIMITS.nesting / 2);
    if ((node.kind !== 'mapping' && node.kind !== 'sequence') || state.anchors.size + state.templates.length > 0)
      return undefined;
    return { node, size: state.size - 1, hasAliases: state.problems.length > 0 };
  } catch (error) {
    if (error instanceof LimitExceeded) return undefined;
    throw error;
  }
}

function runAt({ start, end }: Span, original: string, parsed: string): Run | undefined {
  const own = original.slice(start, end);
  const shown = original === parsed ? own : parsed.slice(start, end);
  const old = known.get(own === shown ? own : own + shown)?.deref();
  if (old) return old;
  // A slice would keep the whole of this version of the file alive.
  const key = structuredClone(own === shown ? own : own + shown);
  const run = parseRun(key.slice(0, own.length), key.slice(-own.length));
  if (run) {
    known.set(key, new WeakRef(run));
    forgetter.register(run, key);
  }
  return run;
}

/** The stretches of a text that parse on their own, by the offsets of their first entries. */
export function holesIn(original: string, parsed: string): Map<number, Hole> {
  const holes = new Map<number, Hole>();
  let size = 0;
  let refused = 0;
  for (const at of cutIntoRuns(parsed)) {
    const start = at.start + parsed.slice(at.start, at.end).search(/[^ ]/);
    const run = at.end - start > STAND_INS.mapping.length && runAt(at, original, parsed);
    if (!run) refused += at.end - start;
    if (refused > HOPELESS) break;
    if (!run) continue;
    holes.set(start, { start, end: at.end, run });
    size += run.size;
    if (size > LIMITS.yamlNodes) throw tooMany(start);
  }
  if (parsed.length > HUGE) latest.holes = holes;
  return holes;
}

/** A text of the same length, with one entry and a comment in place of each run. */
export const outlineOf = (parsed: string, holes: Iterable<Hole>): string =>
  applyPatches(
    parsed,
    Array.from(holes, ({ start, end, run }) => ({
      start,
      text: `${STAND_INS[run.node.kind].padEnd(end - start - 1)}\n`,
    })),
  );
