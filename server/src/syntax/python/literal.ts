import { LIMITS } from '../limits';
import type { Node } from '../tree';
import { integerValue, mapValue, stringValue, type Entry, type NumberValue, type Value } from '../value';
import { pythonFloat } from './json';
import { pythonString, pythonTokens, type PythonToken } from './tokens';

/** `unhashable`: a set or key that holds a list or mapping, such as `{{1}}`. Python raises a TypeError for it. */
export type PythonLiteral = Value | 'unhashable' | undefined;

/** Most text can be told from a literal by its first character. */
const MAY_BE_LITERAL = /^\s*(?:[-+\d.'"([{]|True|False|None|set\s*\(|[a-zA-Z]{1,2}['"])/;
/** An address or a version is common in an inventory, and is never a literal. */
const DOTTED = /^\d+\.\d+\.\d[\d.]*$/;

/** Python's `ast.literal_eval`. Gives nothing where the text is no literal. Every part is placed at `node`. */
export function pythonLiteral(text: string, node?: Node): PythonLiteral {
  if (!MAY_BE_LITERAL.test(text) || DOTTED.test(text)) return undefined;
  const tokens = pythonTokens(text);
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
    const lastInside = this.tokens[this.at - (closer ? 2 : 1)];
    if (items.length === 1 && lastInside?.text !== ',') return items[0];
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
    if (token.text !== '[') return undefined;
    const items = this.commaList(']', () => this.value(depth + 1));
    return items && { type: 'list', items, node };
  }

  private strings(): Value | undefined {
    const parts = [];
    while (this.tokens[this.at]?.type === 'string') {
      parts.push(pythonString(this.peek() ?? ''));
      this.at++;
    }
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
    return real && (this.complex(real) ?? real);
  }

  /** Takes the `+2j` that may follow a real number, and gives the sum as Python prints it. */
  private complex(real: NumberValue): Value | undefined {
    const operator = this.peek();
    const operand = this.peek(1) ?? '';
    if ((operator !== '+' && operator !== '-') || !isImaginary(operand)) return undefined;
    this.at += 2;
    return stringValue(`(${shortFloat(real.value)}${operator}${imaginary(operand)})`, this.node);
  }

  private real(text: string, sign: number): NumberValue | undefined {
    // Python refuses an integer with a leading zero.
    if (/^0\d*[1-9]\d*$/.test(text)) return undefined;
    if (/^(?:\d+|0[xob].*)$/i.test(text)) return integerValue(BigInt(text) * BigInt(sign), this.node);
    return { type: 'number', value: Number(text) * sign, float: true, node: this.node };
  }

  /** A dictionary or a set. A set becomes a list. */
  private braces(depth: number): Value | undefined {
    const members = this.commaList('}', () => this.member(depth));
    if (!members) return undefined;
    const entries: Entry[] = [];
    for (const { key, value } of members) {
      if (value) entries.push({ name: keyName(key), key, value });
    }
    const isDictionary = entries.length === members.length;
    const isSet = entries.length === 0;
    if (!isDictionary && !isSet) return undefined;
    if (members.some(({ key }) => !this.isHashable(key))) this.unhashable = true;
    if (isDictionary) return mapValue(entries, this.node);
    const distinct = new Map(members.map(({ key }) => [keyName(key), key]));
    return { type: 'list', items: [...distinct.values()], node: this.node };
  }

  /** The `key: value` of a dictionary, or the bare key of a set. */
  private member(depth: number): { key: Value; value?: Value } | undefined {
    const key = this.value(depth);
    if (!key) return undefined;
    if (!this.take(':')) return { key };
    const value = this.value(depth);
    return value && { key, value };
  }

  private isHashable(key: Value): boolean {
    return (key.type !== 'list' && key.type !== 'map') || this.tuples.has(key);
  }
}

const isImaginary = (text: string): boolean => /^[\d.].*j$/i.test(text);
const shortFloat = (value: number): string => pythonFloat(value).replace(/\.0$/, '');
const imaginary = (text: string): string => `${shortFloat(Number(text.slice(0, -1)))}j`;

function keyName(key: Value): string {
  if (key.type === 'number' && key.float) return pythonFloat(key.value);
  return 'value' in key ? String(key.value) : 'null';
}
