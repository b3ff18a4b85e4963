import { parseAllDocuments, type Document, type YAMLError } from 'yaml';
import { lineEnd } from '../lines';
import { span, type Node, type Span } from '../tree';
import { convert, LimitExceeded, tooDeep, type Conversion } from './convert';
import { applyPatches, joinLines, mask, maskTemplates, templateAt, type Patch } from './mend';
import { describe, isTolerated, type SyntaxProblem } from './problems';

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
}

export interface YamlOptions {
  /** The text is rendered by Jinja before it is read, so `{{ x }}` may stand anywhere unquoted. */
  readonly templates?: boolean;
}

const OPTIONS = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, resolveKnownTags: false } as const;
const MAX_MENDS = 12;

/** Parses YAML or JSON. Any text gives a tree and problems; nothing throws. */
export function parseYaml(text: string, { templates = false }: YamlOptions = {}): YamlFile {
  // The real readers take a lone CR as a line break.
  const original = text.replace(/\r(?!\n)/g, '\n');
  let parsed = templates ? maskTemplates(original) : original;
  const hidden: SyntaxProblem[] = [];
  for (let round = 0; ; round++) {
    const attempts = parseAllDocuments(parsed, OPTIONS).map((document) => attempt(document, original, parsed));
    const patches = round < MAX_MENDS ? attempts.flatMap((each) => patchesFor(each, hidden)) : [];
    if (patches.length === 0)
      return { text, documents: attempts.map((each) => finish(each, hidden)), json: isJson(text) };
    parsed = applyPatches(parsed, patches);
  }
}

interface Attempt extends Span {
  readonly root: Node | undefined;
  readonly errors: readonly YAMLError[];
  readonly state: Conversion;
}

function attempt({ contents, errors, range }: Document.Parsed, original: string, parsed: string): Attempt {
  const lists = { problems: [], delimited: [], templates: [], repeatedAnchors: [] };
  const state: Conversion = { original, parsed, ...lists, anchors: new Map(), size: 0, aliased: 0 };
  const at = span(range[0], range[2]);
  try {
    const exhausted = errors.find(({ code }) => code === 'RESOURCE_EXHAUSTION');
    if (exhausted) throw new LimitExceeded(span(at.start, at.start + 1), tooDeep);
    const root = contents ? convert(contents, state) : undefined;
    const isEmpty = root?.kind === 'scalar' && root.start === root.end;
    return { ...at, root: isEmpty ? undefined : root, errors: errors.filter((error) => !isTolerated(error)), state };
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    const problems = [{ code: 'limit', at: error.at, message: error.message } as const];
    return { ...at, root: undefined, errors: [], state: { ...state, problems, templates: [] } };
  }
}

const isUnclosed = (error: YAMLError): boolean => /^Missing closing|end with a [\]}]/.test(error.message);

function openerOf(error: YAMLError, { delimited }: Conversion): Span | undefined {
  return isUnclosed(error) ? delimited.findLast(({ start }) => start < error.pos[0]) : undefined;
}

/** Patches that let the parser read on. What they hide, where it is a fault, is added to `hidden`. */
function patchesFor({ errors, state }: Attempt, hidden: SyntaxProblem[]): Patch[] {
  const joins = errors.flatMap((error) => {
    const opener = openerOf(error, state);
    return (opener && joinLines(state.parsed, opener.start)) ?? [];
  });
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
  const structural = [
    ...own.filter(({ code }) => code === 'invalid'),
    ...errors.map((error) => describe(error, placeOf(error, state))),
  ];
  const first = structural.sort((a, b) => a.at.start - b.at.start)[0] ?? state.problems[0];
  const problems = [...(first ? [first] : []), ...own.filter(({ code }) => code !== 'invalid')];
  return { start, end, root, problems, repeatedAnchors: state.repeatedAnchors };
}

/** One line at most; an unclosed quote or bracket is shown where it opens. */
function placeOf(error: YAMLError, state: Conversion): Span {
  const text = state.parsed;
  const opener = openerOf(error, state);
  const start = Math.min(opener?.start ?? error.pos[0], text.length);
  const restOfLine = lineEnd(text, start);
  return span(start, opener || error.pos[1] - start <= 1 ? restOfLine : Math.min(error.pos[1], restOfLine));
}

function isJson(text: string): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
