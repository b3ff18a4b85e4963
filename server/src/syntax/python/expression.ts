import { pythonTokens, type PythonToken } from './tokens';

const OPERATOR_WORDS = /^(?:and|or|not|if|else|in|is|for|lambda)$/;
const CLOSERS: Partial<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

const isOperand = ({ type, text }: PythonToken): boolean => type !== 'symbol' && !OPERATOR_WORDS.test(text);

/**
 * A quick look at a Python expression: `invalid` where it surely is none, else the names that it needs from outside.
 * Names that are called, and all in an expression that binds its own, are left out.
 */
export function pythonNames(text: string): 'invalid' | string[] {
  const tokens = pythonTokens(text);
  if (!tokens?.length) return 'invalid';
  if (tokens.some((token) => /^(?:for|lambda|import)$/.test(token.text))) return [];
  const open: string[] = [];
  const names: string[] = [];
  for (const [index, token] of tokens.entries()) {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    const followsValue = previous !== undefined && (isOperand(previous) || /^[)\]}]$/.test(previous.text));
    if (isOperand(token) && followsValue && !(token.type === 'string' && previous.type === 'string')) return 'invalid';
    const closer = CLOSERS[token.text];
    if (closer) open.push(closer);
    else if (/^[)\]}]$/.test(token.text) && open.pop() !== token.text) return 'invalid';
    const isLoose =
      token.type === 'symbol' &&
      (open.length === 0 && token.text === ':' ? true : !previous && /^[/.@%]$/.test(token.text));
    if (isLoose || (!next && /^[-+*/%@:.=]$/.test(token.text))) return 'invalid';
    const isRoot =
      token.type === 'name' && isOperand(token) && previous?.text !== '.' && next?.text !== '(' && next?.text !== '=';
    if (isRoot && !/^(?:True|False|None)$/.test(token.text)) names.push(token.text);
  }
  return open.length > 0 ? 'invalid' : names;
}
