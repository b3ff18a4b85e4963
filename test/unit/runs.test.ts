import fc from 'fast-check';
import { expect, test } from 'vitest';
import { child, pairsOf, parseYaml } from '../../server/src/syntax';
import { options } from '../support/properties';

const VALUES = [
  ...['', 'plain', '10.0.0.1 # note', '"quoted"', "'it''s'", '[a, b]', '{a: 1}', '!vault |\n@  x: 1\n', 'é😀'],
  ...['|+\n@  key: text\n\n', '>-\n@  - folded\n@  # kept', 'two\n@  lines', '"two\n@  a: lines"', '[a,\n@  b]'],
  ...['\n@- a\n@- b: 1\n@  c: 2', '\n@  a: 1\n# aside\n@  b:', '*base', '\n@  <<: *base', '"{{ x }}"', '~\n\n'],
];
const ODD_VALUES = ['&base {a: 1}', '{{ x }}', '"left\n@a: of it"', '[left,\n@b: of it]', '*none', '"x"#y'];
const SLIPS = ['"', "'", '[', ']', '{', ' ', '\t', '\n', ':', ': ', '- ', '? ', '|', '#', '&a ', '\n---\n', '\r'];

/** A file with long collections at several depths. */
function textFrom(roll) {
  const pick = (items) => items[roll(items.length)];
  const value = () => pick(roll(400) ? VALUES : ODD_VALUES);
  const block = (indent, depth) => {
    const isList = roll(4) === 0;
    const entry = (_, index) => {
      const head = `${indent}${isList ? '- ' : ''}${pick([`host${index}`, `"a ${index}"`, `web[1:${index}]`])}`;
      const inner = isList ? `${indent}  ` : indent;
      return depth > 0 && roll(2)
        ? `${head}:\n${block(`${inner}  `, depth - 1)}`
        : `${head}: ${value().replaceAll('@', inner)}\n`;
    };
    return Array.from({ length: depth > 0 ? 1 + roll(3) : roll(400) }, entry).join('');
  };
  return `base: &base {z: 1}\nall:\n${block('  ', roll(3))}${pick(['', 'last: 1', '# end\n', '---\nb: 1\n'])}`;
}

/** Past a fault in the structure the tree is a guess, so only the fault must agree. */
function shape({ documents, json }) {
  const fault = documents.flatMap(({ problems }) => problems).find(({ code }) => code === 'invalid');
  return JSON.stringify(fault ?? { documents, json }, null, 1);
}

test('parsing in runs gives what parsing whole gives, also after slips of the hand', () => {
  let runs = 0;
  fc.assert(
    fc.property(fc.infiniteStream(fc.noBias(fc.nat())), fc.boolean(), fc.boolean(), (dice, templates, crlf) => {
      const roll = (sides) => dice.next().value % sides;
      let text = textFrom(roll).replaceAll('\n', crlf ? '\r\n' : '\n');
      for (let edit = 0; edit < 3; edit++) {
        const parsed = parseYaml(text, { templates, inRuns: true });
        runs += parsed.runs.length;
        expect(shape(parsed)).toBe(shape(parseYaml(text, { templates, inRuns: false })));
        const at = roll(text.length);
        text = text.slice(0, at) + (roll(3) ? SLIPS[roll(SLIPS.length)] : '') + text.slice(at + roll(3));
      }
    }),
    { ...options(60), endOnFailure: true },
  );
  expect(runs).toBeGreaterThan(200);
});

test('a long JSON text gets the same tree from its own parser', () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue({ stringUnit: 'grapheme' })), fc.nat(2), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      expect(shape(parseYaml(text, { inRuns: true }))).toBe(shape(parseYaml(text, { inRuns: false })));
    }),
    options(200),
  );
});

test('the nodes above an edit are those of the version before', () => {
  const text = `hosts:\n${Array.from({ length: 3000 }, (_, index) => `  web${index}: {}\n`).join('')}`;
  const files = [text, text.replace('web2000', 'renamed2000')].map((each) => parseYaml(each));
  const [before, after] = files.map(({ documents }) => pairsOf(child(documents[0].root, 'hosts')));
  expect(after[100]).toBe(before[100]);
  expect(after[2500].key.start).toBe(before[2500].key.start + 4);
});
