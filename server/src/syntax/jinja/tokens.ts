import { nextLineStart } from '../lines';
import { span, type Span } from '../tree';

export interface Token extends Span {
  readonly type: 'name' | 'string' | 'number' | 'symbol';
  readonly text: string;
}

/** One `{{ … }}` or `{% … %}`. */
export interface Tag extends Span {
  readonly type: 'expression' | 'statement';
  readonly tokens: readonly Token[];
}

/** A stretch of a template. Together the pieces hold all of it, but for the tags around a raw block. */
export type Piece =
  | Tag
  | (Span & { readonly type: 'text' | 'comment' })
  | (Span & { readonly type: 'bad'; readonly error: TemplateError });

export class TemplateError extends Error {
  constructor(
    readonly at: Span,
    message: string,
  ) {
    super(message);
  }
}

const OPENER = /\{[{%#]/g;
const RAW = /\{%[-+]?\s*raw\s*[-+]?%\}/y;
const END_RAW = /\{%[-+]?\s*endraw\s*[-+]?%\}/g;
const TOKEN =
  /(?<name>[\p{L}_][\p{L}\p{N}\p{M}_]*)|(?<string>'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*")|(?<number>0[xXoObB][\da-fA-F_]+|(?<!\.)\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][-+]?\d+)?|\d+)|(?<symbol>\*\*|\/\/|[=!<>]=|[-+*/%~<>=.,:|;()[\]{}])|\s+/uy;
const TYPES = ['name', 'string', 'number', 'symbol'] as const;
const CLOSERS = { expression: /-?\}\}/y, statement: /[-+]?%\}/y };
const PAIRS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
/** An unclosed tag is read to the end of the text, so their number is bounded. */
const MAX_BAD_TAGS = 20;

function execAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Cuts a template into pieces. A bad tag takes the rest of its line, so that it hides no tag below it. */
export function* piecesOf(text: string): Generator<Piece> {
  let at = 0;
  let badTags = 0;
  while (at < text.length) {
    const start = execAt(OPENER, text, at)?.index ?? text.length;
    if (start > at) yield { type: 'text', start: at, end: start };
    if (start === text.length) return;
    try {
      const { piece, end } = readPiece(text, start);
      at = end;
      yield piece;
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      badTags++;
      at = badTags < MAX_BAD_TAGS ? nextLineStart(text, start) : text.length;
      yield { type: 'bad', start, end: at, error };
    }
  }
}

function readPiece(text: string, start: number): { piece: Piece; end: number } {
  const opening = span(start, start + 2);
  if (text.startsWith('{#', start)) {
    const close = text.indexOf('#}', opening.end);
    if (close < 0) throw new TemplateError(opening, '"{#" starts a comment that is never closed with "#}"');
    return { piece: { type: 'comment', start, end: close + 2 }, end: close + 2 };
  }
  const raw = execAt(RAW, text, start);
  if (raw) {
    const close = execAt(END_RAW, text, start);
    if (!close) throw new TemplateError(opening, '"raw" is never closed with "endraw"');
    const piece: Piece = { type: 'text', start: start + raw[0].length, end: close.index };
    return { piece, end: close.index + close[0].length };
  }
  const tag = readTag(text, start, text.startsWith('{{', start) ? 'expression' : 'statement');
  return { piece: tag, end: tag.end };
}

function readTag(text: string, start: number, type: Tag['type']): Tag {
  const unclosed = (end: number): TemplateError => {
    const message = type === 'expression' ? '"{{" is never closed with "}}"' : '"{%" is never closed with "%}"';
    return new TemplateError(span(start, end), message);
  };
  const tokens: Token[] = [];
  const awaited: string[] = [];
  let at = start + (/[-+]/.test(text.charAt(start + 2)) ? 3 : 2);
  while (at < text.length) {
    const closer = awaited.length === 0 ? execAt(CLOSERS[type], text, at) : null;
    if (closer) return { type, start, end: at + closer[0].length, tokens };
    if (awaited.length === 0 && text[at] === '}') throw unclosed(at + 1);
    at = readToken(text, at, tokens, awaited);
  }
  throw unclosed(text.length);
}

/** A whole text as one expression with no braces around it, such as a task's `when`. Throws a `TemplateError`. */
export function bareTag(text: string): Tag {
  const tokens: Token[] = [];
  const awaited: string[] = [];
  let at = 0;
  while (at < text.length) at = readToken(text, at, tokens, awaited);
  return { type: 'expression', start: 0, end: text.length, tokens };
}

/** Adds the token at `start`, unless it is white space, and gives its end. `awaited` holds the brackets to close. */
function readToken(text: string, start: number, tokens: Token[], awaited: string[]): number {
  const match = execAt(TOKEN, text, start);
  if (!match) {
    const isQuote = /['"]/.test(text.charAt(start));
    const message = isQuote ? 'this quote is never closed' : 'this character cannot stand in a tag';
    throw new TemplateError(span(start, start + 1), message);
  }
  const end = start + match[0].length;
  const type = TYPES.find((each) => match.groups?.[each] !== undefined);
  if (!type) return end;
  const token = { type, start, end, text: match[0] };
  tokens.push(token);
  if (type === 'symbol') pairBracket(token, awaited);
  return end;
}

function pairBracket(token: Token, awaited: string[]): void {
  const partner = PAIRS[token.text];
  if (partner) awaited.push(partner);
  if (!/^[)\]}]$/.test(token.text)) return;
  const expected = awaited.pop();
  if (expected === undefined) throw new TemplateError(token, 'this bracket closes nothing');
  if (expected !== token.text) throw new TemplateError(token, `a "${expected}" is missing before this`);
}

/** What would close the quote and the brackets that are open at the end of a half-typed expression. */
export function missingClosers(expression: string): string {
  const awaited: string[] = [];
  let at = 0;
  let quote = '';
  while (at < expression.length) {
    const token = execAt(TOKEN, expression, at)?.[0];
    if (token === undefined) {
      quote = /['"]/.test(expression.charAt(at)) ? expression.charAt(at) : '';
      break;
    }
    const partner = token.length === 1 ? PAIRS[token] : undefined;
    if (partner) awaited.push(partner);
    else if (token === awaited.at(-1)) awaited.pop();
    at += token.length;
  }
  return quote + awaited.reverse().join('');
}
