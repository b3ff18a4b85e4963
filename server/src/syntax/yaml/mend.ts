import { lineEnd } from '../lines';
import { span, type Span } from '../tree';

/** Same-length text to show the parser in place of the original, so that every offset stays true. */
export interface Patch {
  readonly start: number;
  readonly text: string;
}

const QUOTED = /"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*'/y;
const FLOW_TOKEN = /(?<=[\s[{,:])(?:"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*')|(?<=[\s"'\]}])#.*|[[\]{}]/g;
const ENDS_VALUE = /[ \t]*(?:#.*)?$/my;
const DOCUMENT_MARKER = /^(?:---|\.\.\.)(?:\s|$)/m;

function matchAt(pattern: RegExp, text: string, start: number): string | undefined {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0];
}

/** The flow collection that opens at `start`, with its comments blanked. */
function flowAt(text: string, start: number): string | undefined {
  let depth = 0;
  let result = '';
  // `matchAll` starts at the `lastIndex` of its pattern.
  FLOW_TOKEN.lastIndex = start;
  for (const match of text.matchAll(FLOW_TOKEN)) {
    const token = match[0];
    result += text.slice(start + result.length, match.index);
    result += token.startsWith('#') ? ' '.repeat(token.length) : token;
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    if (depth === 0 && (token === ']' || token === '}')) return result;
  }
  return undefined;
}

/**
 * Puts a quoted string or flow collection on one line. The real readers let it continue at or left of its key's
 * indent, which `yaml` refuses. Gives nothing where it is truly unclosed.
 */
export function joinLines(text: string, start: number): Patch | undefined {
  const isQuoted = '"\''.includes(text.charAt(start));
  const whole = isQuoted ? matchAt(QUOTED, text, start) : flowAt(text, start);
  if (whole === undefined || !whole.includes('\n') || DOCUMENT_MARKER.test(whole)) return undefined;
  if (matchAt(ENDS_VALUE, text, start + whole.length) === undefined) return undefined;
  return { start, text: whole.replace(/[\r\n]/g, ' ') };
}

/** The value that starts with an unquoted `{{` at `start`. */
export function templateAt(text: string, start: number, inFlow: boolean): Span {
  const line = text.slice(start, lineEnd(text, start));
  // In a flow collection another item may follow on the line. Elsewhere the value runs up to any comment.
  if (inFlow) return span(start, start + line.indexOf('}}') + 2);
  const closed = line.lastIndexOf('}}') + 2;
  const rest = line.slice(closed).replace(/\s+#.*/, '');
  return span(start, start + closed + rest.trimEnd().length);
}

export const mask = ({ start, end }: Span, filler = '_'): Patch => ({ start, text: filler.repeat(end - start) });

/** Turns each Jinja expression into a plain word, and each Jinja comment into spaces. */
export function maskTemplates(text: string): string {
  // The length is bounded, since each `{{` that is never closed would be followed to the end of its line.
  return text.replace(/\{\{.{0,4000}?\}\}+|\{#(?:(?!\{#)[^])*?#\}/g, (tag) => {
    const filler = tag.startsWith('{#') ? ' ' : '_';
    return tag.replace(/[^\r\n]/g, filler);
  });
}

/** Applies patches in order, skipping any that starts inside the one before. */
export function applyPatches(text: string, patches: readonly Patch[]): string {
  let result = '';
  for (const patch of patches) {
    if (patch.start >= result.length) result += text.slice(result.length, patch.start) + patch.text;
  }
  return result + text.slice(result.length);
}
