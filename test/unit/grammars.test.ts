import { readFileSync } from 'node:fs';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { expect, test } from 'vitest';
import { entryNames } from '../../server/src/formats/receptor/table';

await oniguruma.loadWASM(readFileSync('node_modules/vscode-oniguruma/release/onig.wasm'));

const GRAMMARS = {
  'source.ansible-inventory': readFileSync('syntaxes/inventory.tmLanguage.json', 'utf8'),
  'receptor.injection': readFileSync('syntaxes/receptor.tmLanguage.json', 'utf8'),
  // Just enough of YAML to inject into.
  'source.yaml': JSON.stringify({
    scopeName: 'source.yaml',
    patterns: [{ begin: '#', end: '$', name: 'comment' }, { match: '- ' }, { match: '[\\w-]+', name: 'key' }],
  }),
};

const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: (scope) => Promise.resolve(textmate.parseRawGrammar(GRAMMARS[scope], 'grammar.json')),
  getInjections: (scope) => (scope === 'source.yaml' ? ['receptor.injection'] : []),
});

/** Each token that is neither blank nor punctuation, with its innermost scope. */
async function tokens(scope, text) {
  const grammar = await registry.loadGrammar(scope);
  let state = textmate.INITIAL;
  return text.split('\n').flatMap((line) => {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    return result.tokens
      .map(
        ({ startIndex, endIndex, scopes }) =>
          `${line.slice(startIndex, endIndex)} ${scopes.at(-1).replace('.ansible-inventory', '')}`,
      )
      .filter((token) => /^\S*\w/.test(token) || token.includes('comment'));
  });
}

test('an INI inventory', async () => {
  const text =
    '[hops] # c\nhop[01:03] port=22 x="{{ a | lower }}" # d\n[hops:vars]\n; e\nurl = a#b\non=True\n[all:children]\nhops\n[x:var]';
  expect(await tokens('source.ansible-inventory', text)).toEqual([
    'hops entity.name.type.group',
    '# c comment.line',
    'hop entity.name.tag.host',
    '[01:03] constant.numeric.range',
    'port variable.other.name',
    '22 constant.numeric',
    'x variable.other.name',
    'a variable.other.jinja',
    'lower support.function.filter.jinja',
    '# d comment.line',
    'hops entity.name.type.group',
    'vars keyword.control.section',
    '; e comment.line',
    'url variable.other.name',
    'a#b string.unquoted',
    'on variable.other.name',
    'True constant.language',
    'all entity.name.type.group',
    'children keyword.control.section',
    'hops entity.name.type.group',
    'x entity.name.type.group',
    'var invalid.illegal.section',
  ]);
});

test("receptor's entry names stand out in YAML, but not those that are common words", async () => {
  const found = await tokens(
    'source.yaml',
    [...entryNames().map((name) => `- ${name}:`), '- tcp-peers:', 'tcp-peer:', '# - tcp-peer:'].join('\n'),
  );
  const plain = found.filter((token) => token.endsWith(' key')).map((token) => token.split(' ')[0]);
  expect(plain.join(' ')).toBe(
    'node log-level trace work-python tcp-server tcp-client udp-server udp-client version cert-init cert-makereq cert-signreq command-runner tcp-peers tcp-peer',
  );
  expect(found).toContain('tcp-peer support.class.entry.receptor');
});
