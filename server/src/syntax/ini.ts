import { plainScalar, type Mapping, type Pair, type Scalar } from './tree';

/** Lines end where Python's `splitlines` ends them, since both of Ansible's INI readers use it. */
// eslint-disable-next-line no-control-regex
const LINE = /[^\n\r\f\v\x1c-\x1e\x85\u2028\u2029]+/g;
/** This also matches an unclosed header, or one with a `;` comment, so that the section's lines stay under it. */
const HEADER = /^\[(?:.*\]|[^\]]*(?:\]\s*[#;].*)?)$/;

/**
 * Reads INI text as a mapping from each header to the list of its lines, all trimmed, with comment lines left out.
 * Lines above the first header have an empty key. What a line means differs between dialects, so it stays whole.
 */
export function parseIni(text: string): Mapping {
  const pairs: Pair[] = [];
  let key = plainScalar('', 0);
  let items: Scalar[] = [];
  const closeSection = (): void => {
    if (key.text === '' && items.length === 0) return;
    const start = items[0]?.start ?? key.end;
    const end = items.at(-1)?.end ?? key.end;
    pairs.push({ key, value: { kind: 'sequence', start, end, items, flow: false, tag: undefined } });
  };
  for (const match of text.matchAll(LINE)) {
    const content = match[0].trim();
    if (content === '' || content.startsWith('#') || content.startsWith(';')) continue;
    const line = plainScalar(content, match.index + match[0].indexOf(content));
    if (HEADER.test(content)) {
      closeSection();
      key = line;
      items = [];
    } else {
      items.push(line);
    }
  }
  closeSection();
  return { kind: 'mapping', start: 0, end: text.length, pairs, flow: false, tag: undefined };
}
