import { type YAMLError } from 'yaml';
import { lineEnd } from '../lines';
import { span, type Node, type Span } from '../tree';
import { attemptAll, limitProblem, type Attempt } from './attempt';
import { LimitExceeded, tooDeep, type Conversion, type StandIn } from './convert';
import { isJson, parseJson } from './json';
import { applyPatches, joinLines, mask, maskTemplates, templateAt, type Patch } from './mend';
import { describe, isUnclosedBracket, isUnclosedQuote, type SyntaxProblem } from './problems';
import { standInsFor } from './runs';

/** One document of a file. Its span starts at its `---`, where it has one. */
export interface YamlDocument extends Span {
  /** Absent in an empty document. Past a limit it is partial, and serves only to recognise the file. */
  readonly root: Node | undefined;
  /** After a fault in the structure the parser is guessing, so only the first such fault is kept. */
  readonly problems: readonly SyntaxProblem[];
  /** Some readers refuse an anchor that is defined twice. */
  readonly repeatedAnchors: readonly Span[];
}

export interface YamlFile {
  readonly text: string;
  readonly documents: readonly YamlDocument[];
  /** The text is strict JSON, which Python programs try first and type differently. */
  readonly json: boolean;
  /** The file holds its runs, so that they are still cached when the next version of the text is parsed. */
  readonly runs?: readonly StandIn[];
}

export interface YamlOptions {
  /** The text is rendered by Jinja before it is read, so `{{ x }}` may stand anywhere unquoted. */
  readonly templates?: boolean;
  /** Whether to parse in cached runs, which gives the same tree. The default is to do so for a long text. */
  readonly inRuns?: boolean;
}

const MAX_MENDS = 12;
const LONG_TEXT = 16_000;

/** Parses YAML or JSON. Any text gives a tree and problems; nothing throws. */
export function parseYaml(
  text: string,
  { templates = false, inRuns = text.length > LONG_TEXT }: YamlOptions = {},
): YamlFile {
  const json = isJson(text);
  const whole = { start: text.search(/\S/), end: text.length };
  const oneDocument = (root: Node | undefined, problems: SyntaxProblem[]): YamlFile => ({
    text,
    documents: [{ ...whole, root, problems, repeatedAnchors: [] }],
    json,
  });
  try {
    if (json && inRuns) return oneDocument(parseJson(text), []);
    return { text, json, ...parseMending(text, templates, inRuns) };
  } catch (error) {
    // `yaml` recurses once for each level of nesting, so very deep text overflows the stack.
    const cause = error instanceof RangeError ? new LimitExceeded(span(whole.start, whole.start + 1), tooDeep) : error;
    return oneDocument(treeOfStart(text, templates), [limitProblem(cause)]);
  }
}

/** A file past a limit is not checked, but its first lines still tell what kind of file it is. */
function treeOfStart(text: string, templates: boolean): Node | undefined {
  if (text.length <= LONG_TEXT) return undefined;
  const start = text.slice(0, text.lastIndexOf('\n', LONG_TEXT - 1) + 1);
  return parseYaml(start, { templates }).documents[0]?.root;
}

/** Parses the text, patches what stopped the parser, and parses again, until nothing is left to patch. */
function parseMending(text: string, templates: boolean, inRuns: boolean): Pick<YamlFile, 'documents' | 'runs'> {
  // The real readers take a lone CR as a line break.
  const original = text.replace(/\r(?!\n)/g, '\n');
  let parsed = templates ? maskTemplates(original) : original;
  const masked: SyntaxProblem[] = [];
  for (let round = 0; ; round++) {
    const standIns = inRuns ? standInsFor(original, parsed) : new Map<number, StandIn>();
    const attempts = attemptAll(original, parsed, standIns);
    const patches = round < MAX_MENDS ? attempts.flatMap((each) => patchesFor(each, masked)) : [];
    if (patches.length === 0) {
      const documents = attempts.map((each) => documentOf(each, masked));
      return { documents, runs: attempts.flatMap(({ state }) => state.filled) };
    }
    parsed = applyPatches(parsed, patches);
  }
}

/** The quoted string or flow collection that an error says is never closed. */
function openerOf(error: YAMLError, { delimited }: Conversion): Span | undefined {
  if (!isUnclosedQuote(error) && !isUnclosedBracket(error)) return undefined;
  // This is a binary search, because a file may have thousands of strings and an error on each.
  let low = 0;
  let high = delimited.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((delimited[middle]?.start ?? 0) < error.pos[0]) low = middle + 1;
    else high = middle;
  }
  return delimited[low - 1];
}

/** Patches that let the parser read on. Each fault that a patch covers up is added to `masked`. */
function patchesFor(attempt: Attempt, masked: SyntaxProblem[]): Patch[] {
  // Lines are joined first. The parser misreads what follows an unjoined string, so a `{{` there may be inside it.
  const joins = joinPatches(attempt);
  if (joins.length > 0) return joins;
  const problems = problemsToMask(attempt);
  for (const problem of problems) masked.push(problem);
  return problems.map(({ at }) => mask(at));
}

function joinPatches({ errors, state }: Attempt): Patch[] {
  const openers = new Set(errors.map((error) => openerOf(error, state)));
  const starts = [...openers].flatMap((opener) => opener?.start ?? []).sort((a, b) => a - b);
  const patches: Patch[] = [];
  let joinedUpTo = 0;
  let failures = 0;
  for (const start of starts) {
    if (start < joinedUpTo) continue;
    const patch = joinLines(state.parsed, start);
    if (patch) {
      patches.push(patch);
      joinedUpTo = start + patch.text.length;
      continue;
    }
    // The search for a missing end runs through the rest of the text, so it is not made for thousands.
    failures++;
    if (failures > MAX_MENDS) break;
  }
  return patches;
}

function problemsToMask({ errors, state }: Attempt): SyntaxProblem[] {
  if (state.templates.length > 0) {
    return state.templates.map(({ start, inFlow }) => ({
      code: 'unquoted-template',
      at: templateAt(state.parsed, start, inFlow),
      message: 'A value that starts with "{{" needs quotes: YAML reads it as a mapping.',
    }));
  }
  // An open quote would swallow the rest of the file.
  const openQuotes = errors.filter((error) => isUnclosedQuote(error) && openerOf(error, state) !== undefined);
  // Each one costs a parse of the whole text, which is wasted where there are too many to mend.
  if (openQuotes.length > MAX_MENDS) return [];
  return openQuotes.slice(0, 1).map((error) => describe(error, placeOf(error, state)));
}

function documentOf(attempt: Attempt, masked: readonly SyntaxProblem[]): YamlDocument {
  const { start, end, root, state } = attempt;
  const maskedHere = masked.filter(({ at }) => at.start >= start && at.start < end);
  const structural = maskedHere.filter(({ code }) => code === 'invalid');
  const others = maskedHere.filter(({ code }) => code !== 'invalid');
  const parserError = earliestError(attempt);
  if (parserError) structural.push(describe(parserError, placeOf(parserError, state)));

  const first = structural.sort((a, b) => a.at.start - b.at.start)[0] ?? state.problems[0];
  const problems = first ? [first, ...others] : others;
  return { start, end, root, problems, repeatedAnchors: state.repeatedAnchors };
}

function earliestError({ errors, state }: Attempt): YAMLError | undefined {
  const startOf = (error: YAMLError): number => openerOf(error, state)?.start ?? error.pos[0];
  return errors.toSorted((a, b) => startOf(a) - startOf(b))[0];
}

/** What to underline, which is one line at most. An unclosed quote or bracket is shown where it opens. */
function placeOf(error: YAMLError, state: Conversion): Span {
  const text = state.parsed;
  const [errorStart, errorEnd] = error.pos;
  const opener = openerOf(error, state);
  // For a misaligned line, `yaml` points at the end of the entry before.
  const blanks = error.code === 'BAD_INDENT' ? Math.max(0, text.slice(errorStart).search(/\S/)) : 0;
  const start = Math.min(opener?.start ?? errorStart + blanks, text.length);
  const endOfLine = lineEnd(text, start);
  const isTooShortToSee = errorEnd - start <= 1;
  if (opener || isTooShortToSee) return span(start, endOfLine);
  return span(start, Math.min(errorEnd, endOfLine));
}
