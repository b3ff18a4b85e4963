import { Document, visit } from 'yaml';
import type { Json } from '../value';

/** Control characters, and what a CI runner takes for a command when it reads the output. */
const NEEDS_ESCAPES = /[^\P{Cc}\n]|[\u2028\u2029\p{Bidi_Control}]|^[^\S\n]*::|##(?:vso)?\[/imu;

/** Writes YAML that a YAML 1.1 reader takes for the same data. A string that needs escapes stays on one line. */
export function toYaml(data: Json): string {
  const document = new Document(data, { version: '1.1', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'string' && NEEDS_ESCAPES.test(node.value)) node.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}
