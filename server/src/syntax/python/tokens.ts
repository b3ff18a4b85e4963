export interface PythonToken {
  readonly type: 'string' | 'number' | 'name' | 'symbol';
  readonly text: string;
}

const DIGITS = String.raw`\d(?:_?\d)*`;
const FLOAT = String.raw`(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:[eE][-+]?${DIGITS})?[jJ]?`;
const TOKEN = new RegExp(
  [
    String.raw`(?<string>[a-zA-Z]{0,2}(?:'''(?:[^\\]|\\[^])*?'''|"""(?:[^\\]|\\[^])*?"""|'(?!'')(?:[^'\\\n]|\\[^])*'|"(?!"")(?:[^"\\\n]|\\[^])*"))`,
    String.raw`(?<number>0[xX](?:_?[\da-fA-F])+|0[oO](?:_?[0-7])+|0[bB](?:_?[01])+|${FLOAT})`,
    String.raw`(?<name>[\p{L}_][\p{L}\p{N}_]*)`,
    String.raw`(?<symbol>\.\.\.|[-+*/%@&|^~<>=!.,:()[\]{}])`,
    String.raw`[ \t\f\r\n]+|#.*`,
  ].join('|'),
  'uy',
);
const TYPES = ['string', 'number', 'name', 'symbol'] as const;

/** The tokens of one Python expression, without comments. Gives nothing if a character cannot start any token. */
export function pythonTokens(text: string): PythonToken[] | undefined {
  const tokens: PythonToken[] = [];
  TOKEN.lastIndex = 0;
  while (TOKEN.lastIndex < text.length) {
    const match = TOKEN.exec(text);
    if (!match) return undefined;
    const type = TYPES.find((each) => match.groups?.[each] !== undefined);
    if (type) tokens.push({ type, text: match[0] });
  }
  return tokens;
}

const SIMPLE_ESCAPES: Record<string, string> = {
  '\\': '\\',
  "'": "'",
  '"': '"',
  '\n': '',
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};
const ESCAPE = /\\(?:([0-7]{1,3})|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|(N\{[^}]+\})|([^]))/g;

/** The content of a string token, and whether it is bytes. Nothing for an f-string or a bad escape. */
export function pythonString(token: string): { text: string; bytes: boolean } | undefined {
  const [, prefix = '', quote = ''] = /^([a-z]*)('''|"""|'|")/i.exec(token) ?? [];
  if (!/^(?:[rub]|rb|br)?$/i.test(prefix)) return undefined;
  const bytes = /b/i.test(prefix);
  const body = token.slice(prefix.length + quote.length, -quote.length);
  if (bytes && /\P{ASCII}/u.test(body)) return undefined;
  if (/r/i.test(prefix)) return { text: body, bytes };
  let text = '';
  let done = 0;
  for (const match of body.matchAll(ESCAPE)) {
    const char = unescape(match, bytes);
    if (char === undefined) return undefined;
    text += body.slice(done, match.index) + char;
    done = match.index + match[0].length;
  }
  return { text: text + body.slice(done), bytes };
}

function unescape([whole, octal, hex, short, long, named, other]: RegExpExecArray, bytes: boolean): string | undefined {
  if (octal !== undefined) return String.fromCodePoint(parseInt(octal, 8));
  if (other !== undefined) {
    const lacksDigits = bytes ? other === 'x' : /[xuUN]/.test(other);
    if (lacksDigits) return undefined;
    return SIMPLE_ESCAPES[other] ?? whole;
  }
  // Resolving \N{NAME} would take Unicode's table of names.
  if (named !== undefined || (bytes && hex === undefined)) return whole;
  const code = parseInt(hex ?? short ?? long ?? '', 16);
  return code > 0x10ffff ? undefined : String.fromCodePoint(code);
}
