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

function execAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The tags of a template, without comments and raw blocks. Throws a `TemplateError` at the first bad one. */
export function* tagsOf(text: string): Generator<Tag> {
  let at = 0;
  for (let opener; (opener = execAt(OPENER, text, at));) {
    const start = opener.index;
    const opening = span(start, start + 2);
    if (opener[0] === '{#') {
      at = text.indexOf('#}', opening.end) + 2;
      if (at === 1) throw new TemplateError(opening, '"{#" starts a comment that is never closed with "#}"');
    } else if (execAt(RAW, text, start)) {
      if (!execAt(END_RAW, text, start)) throw new TemplateError(opening, '"raw" is never closed with "endraw"');
      at = END_RAW.lastIndex;
    } else {
      const tag = readTag(text, start, opener[0] === '{{' ? 'expression' : 'statement');
      at = tag.end;
      yield tag;
    }
  }
}

function readTag(text: string, start: number, type: Tag['type']): Tag {
  const tokens: Token[] = [];
  const awaited: string[] = [];
  const [opener, closer] = type === 'expression' ? ['{{', '}}'] : ['{%', '%}'];
  const unclosed = (end: number): TemplateError =>
    new TemplateError(span(start, end), `"${opener}" is never closed with "${closer}"`);
  let at = start + (/[-+]/.test(text.charAt(start + 2)) ? 3 : 2);
  while (at < text.length) {
    const end = awaited.length === 0 ? execAt(CLOSERS[type], text, at) : null;
    if (end) return { type, start, end: at + end[0].length, tokens };
    const match = execAt(TOKEN, text, at);
    if (!match) {
      const what = /['"]/.test(text.charAt(at)) ? 'this quote is never closed' : 'this character cannot stand in a tag';
      throw new TemplateError(span(at, at + 1), what);
    }
    const token = { ...span(at, (at += match[0].length)), text: match[0] };
    const kind = TYPES.find((each) => match.groups?.[each] !== undefined);
    if (kind) tokens.push({ type: kind, ...token });
    if (kind !== 'symbol') continue;
    const partner = PAIRS[token.text];
    if (partner) awaited.push(partner);
    else if (/^[)\]}]$/.test(token.text) && awaited.at(-1) !== token.text) {
      const missing = awaited.at(-1);
      if (missing) throw new TemplateError(token, `a "${missing}" is missing before this`);
      throw token.text === '}' ? unclosed(at) : new TemplateError(token, 'this bracket closes nothing');
    } else if (token.text === awaited.at(-1)) awaited.pop();
  }
  throw unclosed(text.length);
}
