import { type YAMLError } from 'yaml';
import { lineEnd } from '../lines';
import { span, type Node, type Span } from '../tree';
import { attemptAll, limitProblem, type Attempt } from './attempt';
import { LimitExceeded, tooDeep, type Conversion, type Hole } from './convert';
import { isJson, parseJson } from './json';
import { applyPatches, joinLines, mask, maskTemplates, templateAt, type Patch } from './mend';
import { describe, type SyntaxProblem } from './problems';
import { holesIn } from './runs';

/** Its span starts at its `---`, where it has one. */
export interface YamlDocument extends Span {
  /** Absent in an empty document. */
  readonly root: Node | undefined;
  /** After a fault the parser is guessing, so only the first one of the structure is kept. */
  readonly problems: readonly SyntaxProblem[];
  /** Some readers refuse an anchor that is defined twice. */
  readonly repeatedAnchors: readonly Span[];
}

export interface YamlFile {
  readonly text: string;
  readonly documents: readonly YamlDocument[];
  /** The text is strict JSON, which Python programs try first and type differently. */
  readonly json: boolean;
  /** Held so that the next version of the text finds them parsed. */
  readonly runs?: readonly Hole[];
}

export interface YamlOptions {
  /** The text is rendered by Jinja before it is read, so `{{ x }}` may stand anywhere unquoted. */
  readonly templates?: boolean;
  /** Whether to parse in cached runs, which gives the same tree. By default a long text is. */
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
  const only = (root: Node | undefined, problems: SyntaxProblem[]): YamlFile => ({
    text,
    documents: [{ ...whole, root, problems, repeatedAnchors: [] }],
    json,
  });
  try {
    return json && inRuns ? only(parseJson(text), []) : { text, json, ...parseMending(text, templates, inRuns) };
  } catch (error) {
    // `yaml` recurses once for each level.
    const cause = error instanceof RangeError ? new LimitExceeded(span(whole.start, whole.start + 1), tooDeep) : error;
    return only(undefined, [limitProblem(cause)]);
  }
}

function parseMending(text: string, templates: boolean, inRuns: boolean): Pick<YamlFile, 'documents' | 'runs'> {
  // The real readers take a lone CR as a line break.
  const original = text.replace(/\r(?!\n)/g, '\n');
  let parsed = templates ? maskTemplates(original) : original;
  const hidden: SyntaxProblem[] = [];
  for (let round = 0; ; round++) {
    const attempts = attemptAll(original, parsed, inRuns ? holesIn(original, parsed) : new Map<number, Hole>());
    const patches = round < MAX_MENDS ? attempts.flatMap((each) => patchesFor(each, hidden)) : [];
    const runs = attempts.flatMap(({ state }) => state.filled);
    if (patches.length === 0) return { documents: attempts.map((each) => finish(each, hidden)), runs };
    parsed = applyPatches(parsed, patches);
  }
}

const isUnclosed = (error: YAMLError): boolean => /^Missing closing|end with a [\]}]/.test(error.message);

function openerOf(error: YAMLError, { delimited }: Conversion): Span | undefined {
  if (!isUnclosed(error)) return undefined;
  // They are in order, and a file may have an error on each of thousands.
  let [low, high] = [0, delimited.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((delimited[middle]?.start ?? 0) < error.pos[0]) low = middle + 1;
    else high = middle;
  }
  return delimited[low - 1];
}

/** Patches that let the parser read on. What they hide, where it is a fault, is added to `hidden`. */
function patchesFor({ errors, state }: Attempt, hidden: SyntaxProblem[]): Patch[] {
  const openers = new Set(errors.map((error) => openerOf(error, state)));
  const joins = [...openers].flatMap((opener) => (opener && joinLines(state.parsed, opener.start)) ?? []);
  // What follows an unjoined string is misread, so a `{{` there may well be inside it.
  if (joins.length > 0) return joins.sort((a, b) => a.start - b.start);
  const message = 'A value that starts with "{{" needs quotes: YAML reads it as a mapping.';
  const found = state.templates.map(({ start, inFlow }): SyntaxProblem => ({
    code: 'unquoted-template',
    at: templateAt(state.parsed, start, inFlow),
    message,
  }));
  // An open quote would swallow the rest of the file.
  const quote =
    found.length === 0 && errors.find((error) => error.message.startsWith('Missing closing') && openerOf(error, state));
  if (quote) found.push(describe(quote, placeOf(quote, state)));
  for (const problem of found) hidden.push(problem);
  return found.map(({ at }) => mask(at));
}

function finish({ start, end, root, errors, state }: Attempt, hidden: readonly SyntaxProblem[]): YamlDocument {
  const own = hidden.filter(({ at }) => at.start >= start && at.start < end);
  const startOf = (error: YAMLError): number => openerOf(error, state)?.start ?? error.pos[0];
  const earliest = errors.toSorted((a, b) => startOf(a) - startOf(b)).slice(0, 1);
  const structural = [
    ...own.filter(({ code }) => code === 'invalid'),
    ...earliest.map((error) => describe(error, placeOf(error, state))),
  ];
  const first = structural.sort((a, b) => a.at.start - b.at.start)[0] ?? state.problems[0];
  const problems = [...(first ? [first] : []), ...own.filter(({ code }) => code !== 'invalid')];
  return { start, end, root, problems, repeatedAnchors: state.repeatedAnchors };
}

/** One line at most; an unclosed quote or bracket is shown where it opens. */
function placeOf(error: YAMLError, state: Conversion): Span {
  const text = state.parsed;
  const opener = openerOf(error, state);
  // For a misaligned line, `yaml` points at the end of the entry before.
  const gap = error.code === 'BAD_INDENT' ? Math.max(0, text.slice(error.pos[0]).search(/\S/)) : 0;
  const start = Math.min(opener?.start ?? error.pos[0] + gap, text.length);
  const restOfLine = lineEnd(text, start);
  return span(start, opener || error.pos[1] - start <= 1 ? restOfLine : Math.min(error.pos[1], restOfLine));
}
