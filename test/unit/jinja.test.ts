import { expect, test } from 'vitest';
import { nameUsesIn, operandsOf, parseCondition, parseTemplate, slice, statementsIn } from '../../server/src/syntax';

/** The expression's own text, with brackets around each part that has operands. */
function bracketed(expression, text) {
  const operands = operandsOf(expression);
  if (operands.length === 0) return slice(text, expression);
  let result = '';
  let done = expression.start;
  for (const operand of operands) {
    result += text.slice(done, operand.start) + bracketed(operand, text);
    done = operand.end;
  }
  return `⟨${result}${text.slice(done, expression.end)}⟩`;
}

test.each([
  ['a or b and not c == d', '⟨a or ⟨b and ⟨not ⟨c == d⟩⟩⟩⟩'],
  ['a + b ~ c * d ** e', '⟨a + ⟨b ~ ⟨c * ⟨d ** e⟩⟩⟩⟩'],
  ['a + b | f(c) is g', '⟨a + ⟨⟨b | f(c)⟩ is g⟩⟩'],
  ['-a.b | abs', '⟨⟨-⟨a.b⟩⟩ | abs⟩'],
  ['(a + b) | f', '⟨(⟨a + b⟩) | f⟩'],
  ['a not in b[1:] if c else d if e', '⟨⟨a not in ⟨b[⟨1:⟩]⟩⟩ if c else ⟨d if e⟩⟩'],
])('%s groups as %s', (text, expected) => {
  const [statement] = parseCondition(text).body;
  expect(statement.kind === 'if' && bracketed(statement.branches[0].condition, text)).toBe(expected);
});

test('a faulty tag hides no tag below it', () => {
  const text = '{{ oops\n{% if a %}{{ b c }}{{ d }}{% endif %}';
  const { body, problem } = parseTemplate(text);
  expect(problem).toBeDefined();
  expect(statementsIn(body).map((each) => `${each.kind} ${slice(text, each)}`)).toEqual([
    'unread {{ oops\n',
    'if {% if a %}{{ b c }}{{ d }}{% endif %}',
    'unread {{ b c }}',
    'output {{ d }}',
  ]);
});

test.each([
  ['filters', `{{ a${' | f'.repeat(50_000)} }}`],
  ['brackets', `{{ ${'('.repeat(50_000)}a${')'.repeat(50_000)} }}`],
  ['signs', `{{ ${'not '.repeat(50_000)}a }}`],
  ['blocks', '{% if a %}'.repeat(50_000)],
])('endless %s are a problem, and do not overflow the stack', (_, text) => {
  const { body, problem } = parseTemplate(text);
  expect(problem.message).toContain('less nesting');
  expect(nameUsesIn(body).length).toBeLessThanOrEqual(100);
});

test.each([
  ["{{ a.b['c'] | lower | replace('x', y=z) }}", 'a z'],
  ['{{ x.a | lower | default(fallback) }}', 'x? fallback'],
  ['{{ a if a is defined else b }}', 'a? a? b'],
  ['{% for k, v in m.items() if v %}{{ k }}{% endfor %}', 'm'],
  ['{% set t = n | int %}{{ t is divisibleby 3 }}{# {{ hidden }} #}{% raw %}{{ .X }}{% endraw %}', 'n'],
  ["{{ {'k': {'j': v}} | community.general.json_query('k') }}", 'v'],
  ['{{ l[1:n] + [true, None] }}{{ x.0.1 }}', 'l n x'],
  ['{% for port in ports %}{{ port }}{{ loop.index }}{% endfor %}{{ port }}', 'ports port'],
  ["{% from 'a' import m as n %}{% macro f(a, b=c) %}{{ a }}{{ d }}{% endmacro %}{{ n(f(e)) }}", 'c d e'],
  ['#jinja2: lstrip_blocks: True\n{{ a }}', 'a'],
  ["#jinja2: variable_start_string: '[%'\n{{ .Name }}", ''],
])('the template %s uses %s', (text, names) => {
  const { body, problem } = parseTemplate(text);
  const uses = nameUsesIn(body);
  expect([uses.map(({ name, guarded }) => name + (guarded ? '?' : '')).join(' '), problem]).toEqual([names, undefined]);
});

test.each([
  '{{ x }',
  '{{ .Name }}',
  '${#a[@]}',
  '{{ a b }}',
  '{{ }}',
  '{% if x %}',
  '{% endfor %}',
  "{{ f('x) }}",
  '{{ $labels }}',
  '{% else %}',
  '{% if a %}{% endfor %}',
])('%s is no template', (text) => {
  expect(parseTemplate(text).problem).toBeDefined();
});
