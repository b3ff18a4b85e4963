import { changeTo, defineRule, quote, STOPS_NODE, type Rule } from '../../../core';
import { firewallOf } from '../firewall';
import type { ReceptorConfig } from '../model';

const example = (rules: string): string =>
  `- local-only:\n- node:\n    firewallrules:\n${rules.replace(/^/gm, '      ')}\n`;

/** A pattern with the closing slash that it lacks, if that is what it lacks. */
const closed = (pattern: string): string | undefined => (pattern.endsWith('/') ? undefined : `${pattern}/`);

const brokenPattern = defineRule<ReceptorConfig>({
  id: 'receptor/broken-firewall-pattern',
  severity: 'error',
  reason:
    "A firewall value that starts with `/` is a pattern in Go's RE2, which has no lookahead and no back-references. If it is not closed or does not compile, receptor says nothing and drops the condition, so the rule matches everyone.",
  bad: example('- action: reject\n  fromnode: /lab-.*'),
  good: example('- action: reject\n  fromnode: /lab-.*/'),
  *check(config) {
    for (const { field, text, at, problem } of firewallOf(config).flatMap(({ conditions }) => conditions)) {
      if (!problem) continue;
      const [, body, flags] = /^\/(.*)\/([ims]+)$/.exec(text) ?? [];
      const repair = flags ? `/(?${flags})${body}/` : closed(text);
      const effect =
        text === '/' ? 'receptor crashes' : `receptor drops the condition, and the rule matches every ${quote(field)}`;
      yield {
        at,
        effect: text === '/' ? STOPS_NODE : undefined,
        message: `The pattern ${quote(text)} ${problem}, so ${effect}.`,
        fixes: repair ? changeTo(at, repair) : [],
      };
    }
  },
});

const literalWildcard = defineRule<ReceptorConfig>({
  id: 'receptor/firewall-wildcard',
  severity: 'warning',
  reason:
    'Outside slashes a firewall value is exact text, so one with `*` never matches. Write a pattern between slashes.',
  bad: example('- action: reject\n  fromnode: lab-*'),
  good: example('- action: reject\n  fromnode: /lab-.*/'),
  *check(config) {
    for (const { text, at } of firewallOf(config).flatMap(({ conditions }) => conditions)) {
      if (text.startsWith('/') || !text.includes('*')) continue;
      const pattern = `/${text.includes('.*') ? text : text.replace(/[^\w*@:-]/g, '\\$&').replaceAll('*', '.*')}/`;
      const message = `${quote(text)} is compared as exact text, so this rule never matches. Write a pattern: ${pattern}`;
      yield { at, message, fixes: changeTo(at, pattern) };
    }
  },
});

const unreachableRule = defineRule<ReceptorConfig>({
  id: 'receptor/unreachable-firewall-rule',
  severity: 'warning',
  reason:
    'The first firewall rule that matches decides, and one with no conditions matches everything. No rule after it is reached.',
  bad: example('- action: accept\n- action: reject\n  fromnode: lab1'),
  good: example('- action: reject\n  fromnode: lab1\n- action: accept'),
  *check(config) {
    const rules = firewallOf(config);
    const index = rules.findIndex(({ known, action, conditions }) => known && action && conditions.length === 0);
    const [catchAll, next] = [rules[index], rules[index + 1]];
    if (!catchAll || !next) return;
    yield {
      at: next.at,
      message:
        'This rule and those below it are never reached, since the rule above has no conditions. Move that one to the end.',
      related: [{ source: config.source, at: catchAll.at, message: 'Matches every message' }],
    };
  },
});

export const firewallRules: readonly Rule<ReceptorConfig>[] = [brokenPattern, literalWildcard, unreachableRule];
