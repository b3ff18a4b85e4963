import { LIMITS } from '../limits';
import type { Node } from '../tree';
import { integerValue, mapValue, stringValue, type Entry, type NumberValue, type Value } from '../value';
import { pythonFloat } from './json';
import { pythonString, pythonTokens, type PythonToken } from './tokens';

/** `unhashable`: a set or key that holds a list or mapping, such as `{{1}}`. Python raises a TypeError for it. */
export type PythonLiteral = Value | 'unhashable' | undefined;

/** Most text can be told from a literal by its first character. */
const MAY_BE_LITERAL = /^\s*(?:[-+\d.'"([{]|True|False|None|set\s*\(|[a-zA-Z]{1,2}['"])/;
/** An address or a version. */
const DOTTED = /^\d+\.\d+\.\d[\d.]*$/;

/** Python's `ast.literal_eval`. Gives nothing where the text is no literal. Every part is placed at `node`. */
export function pythonLiteral(text: string, node?: Node): PythonLiteral {
  const tokens = MAY_BE_LITERAL.test(text) && !DOTTED.test(text) ? pythonTokens(text) : undefined;
  if (!tokens) return undefined;
  const parser = new LiteralParser(tokens, node);
  const value = parser.tuple(undefined, 0);
  return value && parser.unhashable ? 'unhashable' : value;
}

class LiteralParser {
  unhashable = false;
  private at = 0;
  private readonly tuples = new Set<Value>();

  constructor(
    private readonly tokens: readonly PythonToken[],
    private readonly node: Node | undefined,
  ) {}

  /** Values up to `closer`, or the end. One value with no comma is that value. */
  tuple(closer: string | undefined, depth: number): Value | undefined {
    const items = this.commaList(closer, () => this.value(depth));
    if (!items) return undefined;
    if (items.length === 1 && this.tokens[this.at - (closer ? 2 : 1)]?.text !== ',') return items[0];
    const tuple: Value = { type: 'list', items, node: this.node };
    this.tuples.add(tuple);
    return tuple;
  }

  private peek(ahead = 0): string | undefined {
    return this.tokens[this.at + ahead]?.text;
  }

  private take(text: string): boolean {
    if (this.peek() !== text) return false;
    this.at++;
    return true;
  }

  private commaList<T>(closer: string | undefined, item: () => T | undefined): T[] | undefined {
    const items: T[] = [];
    while (this.peek() !== closer) {
      const next = item();
      if (next === undefined) return undefined;
      items.push(next);
      if (!this.take(',') && this.peek() !== closer) return undefined;
    }
    if (closer) this.at++;
    return items;
  }

  private value(depth: number): Value | undefined {
    const { node } = this;
    const token = this.tokens[this.at];
    if (!token || depth > LIMITS.nesting) return undefined;
    if (token.type === 'string') return this.strings();
    if (token.type === 'number' || token.text === '-' || token.text === '+') return this.number();
    this.at++;
    if (token.text === 'None') return { type: 'null', node };
    if (token.text === 'True' || token.text === 'False') return { type: 'boolean', value: token.text === 'True', node };
    if (token.text === '...') return stringValue('...', node);
    if (token.text === 'set') return this.take('(') && this.take(')') ? { type: 'list', items: [], node } : undefined;
    if (token.text === '(') return this.tuple(')', depth + 1);
    if (token.text === '{') return this.braces(depth + 1);
    const items = token.text === '[' ? this.commaList(']', () => this.value(depth + 1)) : undefined;
    return items && { type: 'list', items, node };
  }

  private strings(): Value | undefined {
    const parts = [];
    while (this.tokens[this.at]?.type === 'string') parts.push(pythonString(this.tokens[this.at++]?.text ?? ''));
    const bytes = parts[0]?.bytes;
    if (parts.some((part) => !part || part.bytes !== bytes)) return undefined;
    const value = stringValue(parts.map((part) => part?.text).join(''), this.node);
    return bytes ? { ...value, mark: 'unsafe' } : value;
  }

  private number(): Value | undefined {
    const sign = this.take('-') ? -1 : 1;
    if (sign > 0) this.take('+');
    const token = this.tokens[this.at++];
    if (token?.type !== 'number') return undefined;
    const text = token.text.replaceAll('_', '');
    if (isImaginary(text)) return stringValue(sign > 0 ? imaginary(text) : `(-0-${imaginary(text)})`, this.node);
    const real = this.real(text, sign);
    const [operator, rest = ''] = [this.peek(), this.peek(1)];
    if (!real || (operator !== '+' && operator !== '-') || !isImaginary(rest)) return real;
    this.at += 2;
    return stringValue(`(${shortFloat(real.value)}${operator}${imaginary(rest)})`, this.node);
  }

  private real(text: string, sign: number): NumberValue | undefined {
    if (/^0\d*[1-9]\d*$/.test(text)) return undefined;
    if (/^(?:\d+|0[xob].*)$/i.test(text)) return integerValue(BigInt(text) * BigInt(sign), this.node);
    return { type: 'number', value: Number(text) * sign, float: true, node: this.node };
  }

  private braces(depth: number): Value | undefined {
    const pairs = this.commaList('}', () => {
      const key = this.value(depth);
      if (!key || !this.take(':')) return key && { key, value: undefined };
      const value = this.value(depth);
      return value && { key, value };
    });
    if (!pairs) return undefined;
    const entries = pairs.flatMap(({ key, value }): Entry[] => (value ? [{ name: keyName(key), key, value }] : []));
    if (entries.length > 0 && entries.length < pairs.length) return undefined;
    if (pairs.some(({ key }) => (key.type === 'list' || key.type === 'map') && !this.tuples.has(key))) {
      this.unhashable = true;
    }
    if (entries.length === pairs.length) return mapValue(entries, this.node);
    return { type: 'list', items: [...new Map(pairs.map(({ key }) => [keyName(key), key])).values()], node: this.node };
  }
}

const isImaginary = (text: string): boolean => /^[\d.].*j$/i.test(text);
const shortFloat = (value: number): string => pythonFloat(value).replace(/\.0$/, '');
const imaginary = (text: string): string => `${shortFloat(Number(text.slice(0, -1)))}j`;

function keyName(key: Value): string {
  if (key.type === 'number' && key.float) return pythonFloat(key.value);
  return 'value' in key ? String(key.value) : 'null';
}
