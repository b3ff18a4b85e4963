import { describe, expect, test } from 'vitest';
import { embedString } from '../../server/src/core';
import { ansibleYaml, child, goYaml2, load, parseYaml, pyYaml, toJson, type Scalar } from '../../server/src/syntax';

const read = (text, reader) => toJson(load(parseYaml(text), reader).value);
const problems = (text, reader) =>
  load(parseYaml(text), reader).problems.map(({ code, at }) => [code, text.slice(at.start, at.end)]);

test.each([
  ['yes', true, true],
  ['y', 'y', true],
  ['0660', 432, 432],
  ['0o660', '0o660', 432],
  ['0680', '0680', 680],
  ['1e3', '1e3', 1000],
  ['22:30', 1350, '22:30'],
  ['27_199', 27199, 27199],
  ['2024-01-15 10:00:00 -5', '2024-01-15T10:00:00-05:00', '2024-01-15 10:00:00 -5'],
])('%s is %j to Python and %j to Go', (text, python, go) => {
  expect([read(text, pyYaml), read(text, goYaml2)]).toEqual([python, go]);
});

test('a merge overrides the keys above it only in Go', () => {
  const text = 'base: &base { port: 1 }\nown: { port: 2, <<: *base }';
  expect([read(text, ansibleYaml), read(text, goYaml2)]).toMatchObject([{ own: { port: 2 } }, { own: { port: 1 } }]);
});

test('strings and brackets may continue left of their key, and keep their ranges', () => {
  const text = "top:\n  a: \"one\ntwo\"\n  b: [1, # it's one\n2\n]\n  c: 'x'# close\n";
  expect(load(parseYaml(text), ansibleYaml).problems).toEqual([]);
  expect(read(text, ansibleYaml)).toEqual({ top: { a: 'one two', b: [1, 2], c: 'x' } });
  const { start, end } = child(child(parseYaml(text).documents[0].root, 'top'), 'a');
  expect(text.slice(start, end)).toBe('"one\ntwo"');
});

test.each([
  ['a: 1\t\n', true, false],
  ['a:\t1\n', true, false],
  ['a:\n\tb: 1\n', true, true],
  ['-\ta\n', true, true],
  ['a: "1"\n\t\nb: 2\n', true, true],
  ['a: "x\ty" # c\td\nb: |\n  \tz\n', false, false],
  ['{\n\t"a": 1\n}\n', false, false],
])('the tab in %j: PyYAML refuses it %s, libyaml %s', (text, python, libyaml) => {
  const expected = (refuses) => (refuses ? [['tab', '\t']] : []);
  expect([problems(text, pyYaml), problems(text, goYaml2)]).toEqual([expected(python), expected(libyaml)]);
});

test('an unclosed quote is one problem, where it opens, and the rest still has a tree', () => {
  const text = 'a: "open\nb: 2\n';
  expect(problems(text, goYaml2)).toEqual([['invalid', '"open']]);
  expect(read(text, goYaml2)).toMatchObject({ b: 2 });
});

test('aliases that multiply stop at the limit', () => {
  const levels = Array.from(
    { length: 12 },
    (_, level) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`).join(', ')}]`,
  );
  expect(problems(['l0: &l0 x', ...levels].join('\n'), ansibleYaml)).toEqual([['limit', '*l6']]);
});

test('nesting too deep for the parser is a limit too', () => {
  expect(problems('['.repeat(50_000), ansibleYaml)).toEqual([['limit', '[']]);
});

describe.each([
  ['literal', 'v: |\n    a:\r\n      b: needle\n'],
  ['double-quoted', 'v: "a:\\n  \\u0062: needle\\n"\n'],
  ['single-quoted', "v: '{a: ''x'',\n  b: needle}'\n"],
  ['folded', 'v: >\n  {a: 1,\n  b: needle}\n'],
])('a document in a %s string', (_, text) => {
  test('maps each character to its host, and back', () => {
    const inner = embedString(
      { path: '/a', text, encoding: 'utf-8' },
      child(parseYaml(text).documents[0].root, 'v') as Scalar,
    );
    const start = inner.text.indexOf('needle');
    expect(inner.embedding.toHost({ start, end: start + 6 })).toEqual({
      start: text.indexOf('needle'),
      end: text.indexOf('needle') + 6,
    });
    expect(inner.embedding.fromHost(text.indexOf('needle'))).toBe(start);
  });
});
