import { LIMITS } from '../../syntax';

export interface Hosts {
  readonly names: readonly string[];
  readonly port: number | undefined;
}

/** A range that Ansible refuses. */
export interface BadRange {
  /** A clause that says what is wrong with it. */
  readonly problem: string;
  /** The text that was probably meant. */
  readonly repair?: string | undefined;
}

/** The pattern is sound, but gives more hosts than there is room for. */
export const TOO_MANY = 'too-many';
type TooMany = typeof TOO_MANY;

const RANGE = String.raw`\[(?:[a-z]:[a-z]|\d+:\d+)(?::\d+)?\]`;
const WORD = String.raw`[\p{L}\p{N}_]`;
const LABEL = `(?:${WORD}|${RANGE})(?:${WORD}|-|${RANGE})*(?<![_-])`;
const HOST_NAME = new RegExp(String.raw`^${LABEL}(?:\.${LABEL})*$`, 'iu');
const HEX_PART = /[\da-f]{1,4}|\[[\da-f]+:[\da-f]+(?::\d+)?\]/gi;
/** The shapes that Ansible takes for IPv6, with `x` for each group. */
const IPV6 =
  /^(?:(?:x:){7}x|(?:x:){1,6}:|(?=(?::*x){1,7}$)(?:(?:x:){1,6}|:)(?::x){1,6}|::|(?:(?:x:){6}|::(?:x:)?)x\.x\.x\.x)$/;
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

export const isIpv6Pattern = (text: string): boolean => !text.includes('x') && IPV6.test(text.replace(HEX_PART, 'x'));

/** Splits off the port. Text that is no valid address stays whole, with no port and no complaint. */
const BRACKETED_WITH_PORT = /^\[(.+)\]:(\d+)$/;
const NAME_WITH_PORT = /^((?:[^:[\]]|\[[^\]]*\])*):(\d+)$/;

function splitPort(pattern: string): { host: string; port: number | undefined } {
  let host = pattern;
  let port: number | undefined;
  for (const form of [BRACKETED_WITH_PORT, NAME_WITH_PORT]) {
    const match = form.exec(host);
    if (!match) continue;
    host = match[1] ?? '';
    port = Number(match[2]);
  }
  const isValid = port === undefined || HOST_NAME.test(host) || isIpv6Pattern(host);
  return isValid ? { host, port } : { host: pattern, port: undefined };
}

/** The hosts that a pattern names. `room` is how many more hosts the file may have. */
export function expandHosts(pattern: string, room: number = LIMITS.hosts): Hosts | BadRange | TooMany {
  if (room < 1) return TOO_MANY;
  if (!/[[:]/.test(pattern)) return { names: [pattern], port: undefined };

  const { host, port } = splitPort(pattern);
  let names = [''];
  let rest = host;
  while (rest.includes('[') && names.length > 0) {
    const open = rest.indexOf('[');
    const close = rest.indexOf(']');
    if (close < open || rest.includes('|')) return { problem: 'it needs a "]" after its "["' };

    const head = rest.slice(0, open);
    const range = rest.slice(open + 1, close);
    const items = expandRange(range, room / names.length);
    if (items === TOO_MANY) return items;
    if ('problem' in items) return { problem: items.problem, repair: repaired(pattern, range, items.repair) };
    names = names.flatMap((name) => items.map((item) => name + head + item));
    rest = rest.slice(close + 1);
  }
  return { names: names.map((name) => name + rest), port };
}

/** The pattern with its range repaired, unless the repair has a fault too. */
function repaired(pattern: string, range: string, repair: string | undefined): string | undefined {
  if (repair === undefined) return undefined;
  // With no room, the range is judged but not expanded.
  const items = expandRange(repair, 0);
  if (items !== TOO_MANY && 'problem' in items) return undefined;
  return pattern.replace(`[${range}]`, () => `[${repair}]`);
}

const integerOf = (text: string): number =>
  /^\s*[-+]?\d+(?:_\d+)*\s*$/.test(text) ? Number(text.replaceAll('_', '')) : NaN;

function expandRange(range: string, room: number): string[] | BadRange | TooMany {
  const [written, end, stride = '1', extra] = range.split(':');
  if (end === undefined || extra !== undefined) {
    const repair = /^\w+(?:-|\.\.)\w+$/.test(range) ? range.replace(/-|\.\./, ':') : undefined;
    return { problem: 'it must be [start:end] or [start:end:step]', repair };
  }
  const start = written || '0';
  const width = start.length > 1 && start.startsWith('0') ? start.length : 0;
  if (end === '') return { problem: 'it needs an end' };
  if (width > 0 && width !== end.length) {
    const size = Math.max(width, end.length);
    const repair = range.replace(/^\w+:\w+/, `${start.padStart(size, '0')}:${end.padStart(size, '0')}`);
    return { problem: 'with a leading zero, both ends must have the same length', repair };
  }
  const step = integerOf(stride);
  const isLetters = LETTERS.includes(start) && LETTERS.includes(end);
  const from = isLetters ? LETTERS.indexOf(start) : integerOf(start);
  const to = isLetters ? LETTERS.indexOf(end) : integerOf(end);
  if (isLetters && from > to) return { problem: 'it runs backwards', repair: range.replace(/^(\w+):(\w+)/, '$2:$1') };
  if (Number.isNaN(from + to)) return { problem: 'its ends must be two numbers or two letters' };
  if (!step) return { problem: 'its step must be a number other than 0' };
  const length = Math.max(0, Math.ceil((to + 1 - from) / step));
  if (length > room) return TOO_MANY;
  const item = (index: number): string => (isLetters ? LETTERS.charAt(index) : String(index).padStart(width, '0'));
  return Array.from({ length }, (_, index) => item(from + index * step));
}
