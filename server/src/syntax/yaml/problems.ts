import type { YAMLError } from 'yaml';
import type { Span } from '../tree';

export interface SyntaxProblem {
  readonly code: 'invalid' | 'tab' | 'unquoted-template' | 'limit';
  readonly at: Span;
  /** A sentence about the text alone. It quotes none of it, since the text may be a secret. */
  readonly message: string;
}

const BY_CODE: Partial<Record<YAMLError['code'], string>> = {
  ALIAS_PROPS: 'An alias cannot have a tag or an anchor.',
  BAD_ALIAS: 'An anchor or alias needs a name.',
  BAD_DIRECTIVE: 'This is not a valid directive.',
  BAD_DQ_ESCAPE: 'This backslash starts no valid escape. Double it, or use single quotes.',
  BAD_INDENT: 'This line is not indented like its neighbours.',
  BAD_SCALAR_START: 'A value that starts with this character needs quotes.',
  BLOCK_AS_IMPLICIT_KEY: 'A key cannot start here. Check the indentation, and quote any value that holds ": ".',
  BLOCK_IN_FLOW: 'A comma or a closing bracket is missing here.',
  KEY_OVER_1024_CHARS: 'A key cannot be longer than 1024 characters.',
  MULTILINE_IMPLICIT_KEY: 'This line has no colon after its key, or the next line is indented wrongly.',
  MULTIPLE_ANCHORS: 'A value can have only one anchor.',
  MULTIPLE_TAGS: 'A value can have only one tag.',
  TAG_RESOLVE_FAILED: 'A value that starts with "!" needs quotes.',
};

// The `yaml` package gives several faults one code, so only its wording tells them apart.
const UNCLOSED_QUOTE = /^Missing closing/;
const UNCLOSED_BRACKET = /end with a [\]}]/;
const BY_TEXT: readonly (readonly [RegExp, string])[] = [
  [UNCLOSED_QUOTE, 'This quote is never closed.'],
  [UNCLOSED_BRACKET, 'This bracket is never closed.'],
  [/^Implicit map keys need/, 'This line has no colon after its key.'],
  [/^Missing , /, 'A comma or a colon is missing here.'],
  [/^Sequence item without/, 'This line needs a dash, or more indentation.'],
];

export const isUnclosedQuote = (error: YAMLError): boolean => UNCLOSED_QUOTE.test(error.message);

export const isUnclosedBracket = (error: YAMLError): boolean => UNCLOSED_BRACKET.test(error.message);

export function describe(error: YAMLError, at: Span): SyntaxProblem {
  const message =
    BY_TEXT.find(([pattern]) => pattern.test(error.message))?.[1] ??
    BY_CODE[error.code] ??
    'This text cannot stand here. Check the indentation and the quotes.';
  return { code: 'invalid', at, message };
}

/** The real readers take a comment right after a quote or bracket, and each has its own rule for tabs. */
export const isTolerated = (error: YAMLError): boolean =>
  error.message.startsWith('Comments must be separated') || error.code === 'TAB_AS_INDENT';
