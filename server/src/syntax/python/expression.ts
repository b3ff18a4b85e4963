import { pythonTokens, type PythonToken } from './tokens';

const OPERATOR_WORDS = /^(?:and|or|not|if|else|in|is|for|lambda)$/;
const CLOSERS: Partial<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

const isOperand = ({ type, text }: PythonToken): boolean => type !== 'symbol' && !OPERATOR_WORDS.test(text);
const isClosingBracket = ({ text }: PythonToken): boolean => /^[)\]}]$/.test(text);

/**
 * The variables that a Python expression reads, or `invalid` where the text surely is no expression.
 * Functions are left out. An expression that defines variables of its own, as a `lambda` does, gives no names at all.
 */
export function pythonNames(text: string): 'invalid' | string[] {
  const tokens = pythonTokens(text);
  if (!tokens?.length) return 'invalid';
  if (tokens.some((token) => /^(?:for|lambda|import)$/.test(token.text))) return [];
  const awaitedClosers: string[] = [];
  const names: string[] = [];
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1];
    const next = tokens[index + 1];
    if (previous && lacksOperator(previous, token)) return 'invalid';
    if (!previous && /^[/.@%]$/.test(token.text)) return 'invalid';
    if (!next && /^[-+*/%@:.=]$/.test(token.text)) return 'invalid';
    if (token.text === ':' && awaitedClosers.length === 0) return 'invalid';

    const closer = CLOSERS[token.text];
    if (closer) awaitedClosers.push(closer);
    if (isClosingBracket(token) && awaitedClosers.pop() !== token.text) return 'invalid';
    if (isVariable(token, previous, next)) names.push(token.text);
  }
  return awaitedClosers.length > 0 ? 'invalid' : names;
}

/** Whether two values stand side by side. Python allows that only of strings, which it joins. */
function lacksOperator(left: PythonToken, right: PythonToken): boolean {
  if (left.type === 'string' && right.type === 'string') return false;
  return (isOperand(left) || isClosingBracket(left)) && isOperand(right);
}

function isVariable(token: PythonToken, previous: PythonToken | undefined, next: PythonToken | undefined): boolean {
  if (token.type !== 'name' || !isOperand(token) || /^(?:True|False|None)$/.test(token.text)) return false;
  const isAttribute = previous?.text === '.';
  const isFunctionOrKeyword = next?.text === '(' || next?.text === '=';
  return !isAttribute && !isFunctionOrKeyword;
}
