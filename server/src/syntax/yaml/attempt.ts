import { CST, Lexer, parseAllDocuments, type Document, type YAMLError } from 'yaml';
import { LIMITS } from '../limits';
import { span, type Node, type Span } from '../tree';
import { convert, LimitExceeded, newConversion, OPTIONS, tooDeep, type Conversion, type StandIn } from './convert';
import { isTolerated, type SyntaxProblem } from './problems';
import { outlineOf } from './runs';

const MAX_RETRIES = 3;
/** Only a document's first error is shown, so a stand-in that touches a much later error does no harm. */
const ERRORS_HEEDED = 12;
const LEXER_MARKS: readonly string[] = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];

export function limitProblem(error: unknown): SyntaxProblem {
  if (!(error instanceof LimitExceeded)) throw error;
  return { code: 'limit', at: error.at, message: error.message };
}

/** One pass of the `yaml` package over one document. */
export interface Attempt extends Span {
  readonly root: Node | undefined;
  readonly errors: readonly YAMLError[];
  readonly state: Conversion;
}

/** `yaml` needs about a kilobyte for each value that it holds at once. */
function expectRoom(outline: string): void {
  const sign = /[\n,[{]|[-:?] /g;
  for (let count = 0; sign.test(outline); count++) {
    if (count < LIMITS.yamlSignsInOnePiece) continue;
    const message = 'Too much of this file must be read in one piece. Write it in block style, or as strict JSON.';
    throw new LimitExceeded(span(sign.lastIndex - 1, sign.lastIndex), message);
  }
}

/** How deep brackets nest, among some characters or tokens. */
function depthOf(signs: Iterable<string>): number {
  let depth = 0;
  let deepest = 0;
  for (const sign of signs) {
    if (sign === '[' || sign === '{') depth++;
    if (sign === ']' || sign === '}') depth = Math.max(0, depth - 1);
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

/** `yaml` recurses once for each level, and V8 ends the process if it must compile a pattern on a full stack. */
function expectShallowBrackets(outline: string): void {
  // The first count is cheap, and the second knows which brackets stand in strings and comments.
  if (depthOf(outline.match(/[[\]{}]/g) ?? []) <= LIMITS.nesting) return;
  if (depthOf(new Lexer().lex(outline)) <= LIMITS.nesting + 1) return;
  const start = outline.search(/[[{]/);
  throw new LimitExceeded(span(start, start + 1), tooDeep);
}

/** `yaml` builds a double-quoted string one character at a time, and needs tens of bytes for each. */
function expectRoomForQuotes(outline: string): void {
  let offset = 0;
  let quoted = 0;
  let isScalarText = false;
  for (const token of new Lexer().lex(outline)) {
    if (!isScalarText && token.startsWith('"')) quoted += token.length;
    if (quoted > LIMITS.yamlQuotedInOnePiece) {
      const message = 'Too much text is in double quotes. Write long values as "|" blocks, or in single quotes.';
      throw new LimitExceeded(span(offset, offset + 1), message);
    }
    // The lexer announces a plain or block scalar with a mark, and its marks take no room in the text.
    isScalarText = token === CST.SCALAR;
    if (!LEXER_MARKS.includes(token)) offset += token.length;
  }
}

/**
 * Parses each document, with a stand-in in place of each run. A run is used only if the parser takes its stand-in for
 * an entry, with no error. Otherwise the text is parsed again, with that run's own text put back.
 */
export function attemptAll(
  original: string,
  parsed: string,
  standIns: Map<number, StandIn>,
  retries = MAX_RETRIES,
): Attempt[] {
  const outline = outlineOf(parsed, standIns.values());
  const lengthInRuns = [...standIns.values()].reduce((sum, { start, end }) => sum + (end - start), 0);
  const lengthInOnePiece = parsed.length - lengthInRuns;
  if (lengthInOnePiece > LIMITS.yamlSignsInOnePiece) expectRoom(outline);
  if (lengthInOnePiece > LIMITS.yamlQuotedInOnePiece) expectRoomForQuotes(outline);
  expectShallowBrackets(outline);
  const attempts = parseAllDocuments(outline, OPTIONS).map((document) =>
    attempt(document, newConversion(original, parsed, standIns)),
  );
  const isPastLimit = attempts.some(({ state }) => state.problems[0]?.code === 'limit');
  if (standIns.size === 0 || isPastLimit) return attempts;

  const accepted = acceptedStandIns(attempts);
  if (accepted.length === standIns.size) return attempts;
  // The last try uses no runs, and so cannot fail in this way.
  const kept = retries > 0 ? accepted : [];
  return attemptAll(original, parsed, new Map(kept.map((standIn) => [standIn.start, standIn])), retries - 1);
}

function acceptedStandIns(attempts: readonly Attempt[]): StandIn[] {
  const errors = attempts.flatMap((each) => each.errors.slice(0, ERRORS_HEEDED));
  const touchesError = ({ start, end }: StandIn): boolean => errors.some(({ pos }) => pos[0] <= end && pos[1] >= start);
  return attempts.flatMap(({ state }) => state.filled).filter((standIn) => !touchesError(standIn));
}

function attempt({ contents, errors, range }: Document.Parsed, state: Conversion): Attempt {
  const at = span(range[0], range[2]);
  try {
    const exhausted = errors.find(({ code }) => code === 'RESOURCE_EXHAUSTION');
    if (exhausted) throw new LimitExceeded(span(at.start, at.start + 1), tooDeep);
    const root = contents ? convert(contents, state) : undefined;
    const isEmpty = root?.kind === 'scalar' && root.start === root.end;
    return { ...at, root: isEmpty ? undefined : root, errors: errors.filter((error) => !isTolerated(error)), state };
  } catch (error) {
    return { ...at, root: undefined, errors: [], state: { ...state, problems: [limitProblem(error)], templates: [] } };
  }
}
