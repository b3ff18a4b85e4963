// What can be told of secrets from a text alone. For a file, `workspace/disclosure` has its tree and its format too.
import { span, type Span } from '../syntax';

const SECRET_WORD = String.raw`(?:pass(?:word|wd|phrase|code)?s?|pwd?|psk|pin|salt|creds|secrets?|tokens?|(?:api|access|private|secret|license|encryption|signing)_?key|credentials?|auth(?:orization)?|extraheader)`;
const SECRET_NAME = new RegExp(
  String.raw`(?:^|[^a-z])${SECRET_WORD}(?![a-z])(?!.?(?:file|path|name|dir)\b)|(?:password|passwd|pw|token|secret)$|^vault_`,
  'i',
);

/** A hint only: a name that does not match may hold a secret all the same. */
export const isSecretName = (name: string): boolean => SECRET_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'));

/** Hides a text, and keeps every column in place. */
export const bullets = (text: string): string => text.replace(/\S/g, '•');

/** From the start of an address, or the end of its scheme, to its last `@`. A password may hold any sign. */
const USER_INFO = /^((?:[^@]*?:\/\/)?)(.+)@(?!sha\d+:)/s;
const QUERY_VALUE = /([?&][\w.-]+=)([^&]+)/g;

/** The user and password of an address, and the values of a URL's query. An image's digest is neither. */
export function credentialsIn(address: string): Span[] {
  const found: Span[] = [];
  const [, scheme = '', user] = (address.includes('@') ? USER_INFO.exec(address) : undefined) ?? [];
  if (user !== undefined) found.push(span(scheme.length, scheme.length + user.length));
  for (const { 1: name = '', 2: value = '', index } of address.matchAll(QUERY_VALUE)) {
    found.push(span(index + name.length, index + name.length + value.length));
  }
  return found;
}

export const withoutCredentials = (address: string): string => hideAll(address, credentialsIn(address));

/** Hides the credentials of each URL and each `user:password@host` in a text. An e-mail address stays. */
export function maskAddresses(text: string): string {
  if (!/[@?]/.test(text)) return text;
  return text.replace(/[^\s"'<>]+/g, (word) => {
    const hasCredentials = word.includes('://') || word.slice(0, Math.max(0, word.lastIndexOf('@'))).includes(':');
    return hasCredentials ? withoutCredentials(word) : word;
  });
}

/** The bodies of the private keys in a text. One that is never closed ends with the first line that is no base64. */
export function privateKeysIn(text: string): Span[] {
  const keys = text.matchAll(/(-----BEGIN [A-Z ]*PRIVATE KEY-----)((?:\s+[\w+/=]+(?=["']?[ \t]*(?:[\r\n]|$)))+)/g);
  return [...keys].map(({ 0: whole, 1: armour = '', index }) => span(index + armour.length, index + whole.length));
}

/** `name=`, `name: `, `"name":` and `--name `. */
const LABEL = /(?<![\w.-])(?:(--[\w-]+)[ \t]+|([\w.-]+)(\\?["']|)[ \t]*([=:])[ \t]*)(?=\S)/g;
/** A quoted string, a flat list or mapping, or one word with the scheme of an HTTP login before it. */
const VALUE = /\\".*?\\"|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|\[[^\]\n]*\]|\{[^}\n]*\}|(?:(?:Bearer|Basic|Token) +)?\S+/y;

/** Hides the secrets in a log or an error text, where only a name or a shape gives one away. */
export function maskSecrets(text: string): string {
  const secrets = privateKeysIn(text);
  let done = 0;
  // In a list of variables the name comes before its value: {name: API_TOKEN, value: …}.
  let isValueSecret = false;
  for (const label of text.matchAll(LABEL)) {
    const { 0: whole, 1: option, 2: key = '', index } = label;
    if (index < done) continue;
    const start = index + whole.length;
    // In a path such as `v1.Secret.Data`, only the last name is that of the value.
    const name = option ?? key.slice(key.lastIndexOf('.') + 1);
    const isSecret = isSecretName(name) || (key === 'value' && isValueSecret);
    if (key === 'name' || key === 'setting') {
      isValueSecret = isSecretName(/[\w.-]+/.exec(text.slice(start, start + 100))?.[0] ?? '');
    }
    const value = isSecret ? valueAfter(label, text) : undefined;
    if (!value) continue;
    secrets.push(value);
    done = value.end;
  }
  return maskAddresses(hideAll(text, secrets));
}

/** Nothing where the label is a word of a sentence, and what follows is the error: "cannot read token: not found". */
function valueAfter(
  { 0: label, 2: key = '', 3: closingQuote, 4: sign, index }: RegExpExecArray,
  text: string,
): Span | undefined {
  const start = index + label.length;
  VALUE.lastIndex = start;
  const value = VALUE.exec(text)?.[0] ?? '';
  // A template only names where the secret is kept.
  if (/^["']?\{\{/.test(value)) return undefined;
  const quotes = /^(\\?["']).*\1$/.exec(value)?.[1]?.length ?? 0;
  const token = span(start + quotes, start + value.length - quotes);
  if (sign !== ':' || closingQuote) return token;

  // Go and Python join the causes of an error with colons.
  if (value.endsWith(':')) return undefined;
  const before = text.slice(Math.max(0, index - 100), index);
  const startsLine = /(?:^|\n)[\s>-]*$/.test(before);
  if (startsLine) {
    const lineBreak = text.indexOf('\n', start);
    return span(start, lineBreak < 0 ? text.length : lineBreak);
  }
  const isPlainWord = (word: string): boolean => /^[A-Z]?[a-z']+[.,;]?$|^EOF$|^\d{3}$/.test(word);
  const isSentence = /[\w"'] $/.test(before) && isPlainWord(key) && isPlainWord(value);
  const isLastWord = !/^ +\S/.test(text.slice(token.end, token.end + 10));
  return isSentence && !(isLastWord && /^pass/i.test(key)) ? undefined : token;
}

function hideAll(text: string, secrets: readonly Span[]): string {
  let result = '';
  let done = 0;
  for (const { start, end } of secrets.toSorted((a, b) => a.start - b.start)) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    result += text.slice(done, from) + bullets(text.slice(from, end));
    done = end;
  }
  return result + text.slice(done);
}
