import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { condaTool } from '../../scripts/lib/tools';
import { operandsOf, parseTemplate, slice } from '../../server/src/syntax';
import { run } from '../support/folders';
import { options } from '../support/properties';

/** Prints the tree that Jinja builds for each template, or null where it refuses the text. */
const PRINT_TREES = `
import json, sys, jinja2
def tree(text):
    try:
        return repr(jinja2.Environment().parse(text))
    except jinja2.TemplateSyntaxError:
        return None
print(json.dumps([tree(text) for text in json.load(sys.stdin)]))
`;

async function treesOf(templates) {
  const python = join(condaTool('ansible'), 'bin/python');
  const { out } = await run(python, ['-c', PRINT_TREES], { input: JSON.stringify(templates) });
  return JSON.parse(out);
}

const OPERATORS = ['or', 'and', '==', '<', 'in', 'not in', '+', '-', '~', '*', '//', '%', '**'];
const SUFFIXES = [
  '| f',
  '| f(1, k=b)',
  '.key',
  '[0]',
  '[0, a]',
  '[1:]',
  '(a)',
  'is t',
  'is not t(2)',
  'is t 3',
  'if c',
];

const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const inner = tie('expression');
  return {
    expression: fc.oneof(
      { maxDepth: 4, depthSize: 'large' },
      fc.constantFrom('a', 'b', '2', '1.5', "'s'", 'true', 'None'),
      fc.tuple(inner, fc.constantFrom(...OPERATORS), inner).map((parts) => parts.join(' ')),
      fc.tuple(inner, fc.constantFrom(...OPERATORS), inner).map((parts) => parts.join(' ')),
      fc.tuple(inner, fc.constantFrom(...SUFFIXES)).map((parts) => parts.join(' ')),
      fc.tuple(fc.constantFrom('not', '-'), inner).map((parts) => parts.join(' ')),
      fc.tuple(inner, inner, inner).map(([value, condition, other]) => `${value} if ${condition} else ${other}`),
      fc.tuple(inner, inner).map(([first, second]) => `[${first}, {'k': ${second}}]`),
    ),
  };
});

/** The text with brackets around each part of our tree. They change Jinja's tree only if ours groups otherwise. */
function bracketed(part, text) {
  let result = '';
  let done = part.start;
  for (const operand of operandsOf(part)) {
    result += text.slice(done, operand.start) + bracketed(operand, text);
    done = operand.end;
  }
  result += slice(text, { start: done, end: part.end });
  return part.kind === 'slice' ? result : `(${result})`;
}

test('generated expressions are accepted and grouped as Jinja does it', async () => {
  const templates = fc.sample(expression, options(3000)).map((text) => `{{ ${text} }}`);
  const ours = templates.map((text) => {
    const { body, problem } = parseTemplate(text);
    return problem || body[0].kind !== 'output' ? '{{' : `{{ ${bracketed(body[0].value, text)} }}`;
  });
  const expected = await treesOf(templates);
  const actual = await treesOf(ours);
  // After an operator, Jinja takes "not" for a variable, and brackets would make it a keyword again.
  const isComparable = (index) => !expected[index]?.includes("Name(name='not'");
  const differing = templates.filter((_, index) => isComparable(index) && actual[index] !== expected[index]);
  expect(differing).toEqual([]);
  expect(expected.filter(Boolean).length).toBeGreaterThan(templates.length / 2);
});
