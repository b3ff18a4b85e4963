import { parseDocument } from 'yaml';
import { HUGE, LIMITS } from '../limits';
import type { Span } from '../tree';
import { convert, LimitExceeded, newConversion, OPTIONS, tooMany, type StandIn, type Run } from './convert';
import { cutIntoRuns } from './cut';
import { applyPatches } from './mend';

const STAND_IN_TEXTS = { mapping: '_: _ #', sequence: '- _ #' } as const;
/** Once this much text has failed to parse in runs, the rest is not tried. */
const MAX_FAILED_LENGTH = 2_000_000;

/** Parsed runs, by their text. A run stays here for as long as some file's tree holds it. */
const cache = new Map<string, WeakRef<Run>>();
const cacheCleaner = new FinalizationRegistry((key: string) => {
  if (!cache.get(key)?.deref()) cache.delete(key);
});
/** This keeps the runs of the last huge text cached, since its tree may be freed before its next version is parsed. */
const lastHugeText = { standIns: new Map<number, StandIn>() };

/** Gives nothing where the text has a fault, or cannot be understood without the text around it. */
function parseRun(original: string, parsed: string): Run | undefined {
  const { contents, errors } = parseDocument(parsed, OPTIONS);
  if (!contents || errors.length > 0 || /^ *\t/m.test(parsed)) return undefined;
  const state = newConversion(original, parsed);
  try {
    const node = convert(contents, state, LIMITS.nesting / 2);
    if (node.kind !== 'mapping' && node.kind !== 'sequence') return undefined;
    if (state.anchors.size > 0 || state.templates.length > 0) return undefined;
    // A run defines no anchor, so each of its aliases has been recorded as a problem.
    return { node, size: state.size - 1, hasAliases: state.problems.length > 0 };
  } catch (error) {
    if (error instanceof LimitExceeded) return undefined;
    throw error;
  }
}

function runAt({ start, end }: Span, original: string, parsed: string): Run | undefined {
  const written = original.slice(start, end);
  const patched = original === parsed ? written : parsed.slice(start, end);
  const text = written === patched ? written : written + patched;
  const cached = cache.get(text)?.deref();
  if (cached) return cached;
  // The key is a copy, because a slice would keep this whole version of the file in memory.
  const key = structuredClone(text);
  const run = parseRun(key.slice(0, written.length), key.slice(-written.length));
  if (run) {
    cache.set(key, new WeakRef(run));
    cacheCleaner.register(run, key);
  }
  return run;
}

/** The stretches of a text that parse on their own, by the offsets of their first entries. */
export function standInsFor(original: string, parsed: string): Map<number, StandIn> {
  const standIns = new Map<number, StandIn>();
  let size = 0;
  let failedLength = 0;
  for (const at of cutIntoRuns(parsed)) {
    const start = at.start + parsed.slice(at.start, at.end).search(/[^ ]/);
    const hasRoomForStandIn = at.end - start > STAND_IN_TEXTS.mapping.length;
    const run = hasRoomForStandIn ? runAt(at, original, parsed) : undefined;
    if (!run) {
      failedLength += at.end - start;
      if (failedLength > MAX_FAILED_LENGTH) break;
      continue;
    }
    standIns.set(start, { start, end: at.end, run });
    size += run.size;
    if (size > LIMITS.yamlNodes) throw tooMany(start);
  }
  if (parsed.length > HUGE) lastHugeText.standIns = standIns;
  return standIns;
}

/** A text of the same length, with one entry and a comment in place of each run. */
export function outlineOf(parsed: string, standIns: Iterable<StandIn>): string {
  const patches = Array.from(standIns, ({ start, end, run }) => ({
    start,
    text: `${STAND_IN_TEXTS[run.node.kind].padEnd(end - start - 1)}\n`,
  }));
  return applyPatches(parsed, patches);
}
