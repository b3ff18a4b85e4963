import { changeTo, defineRule, quote, STOPS_NODE, type Rule } from '../../../core';
import { firewallOf } from '../firewall';
import type { ReceptorConfig } from '../model';

const example = (rules: string): string =>
  `- local-only:\n- node:\n    firewallrules:\n${rules.replace(/^/gm, '      ')}\n`;

/** Moves trailing flags to where RE2 takes them, or adds the closing slash. */
function repairPattern(pattern: string): string | undefined {
  const [, body, flags] = /^\/(.*)\/([ims]+)$/.exec(pattern) ?? [];
  if (flags) return `/(?${flags})${body}/`;
  return pattern.endsWith('/') ? undefined : `${pattern}/`;
}

function wildcardAsPattern(text: string): string {
  if (text.includes('.*')) return `/${text}/`;
  const escaped = text.replace(/[^\w*@:-]/g, '\\$&');
  return `/${escaped.replaceAll('*', '.*')}/`;
}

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
      const repair = repairPattern(text);
      const crashes = text === '/';
      const consequence = crashes
        ? 'receptor crashes'
        : `receptor drops the condition, and the rule matches every ${quote(field)}`;
      yield {
        at,
        effect: crashes ? STOPS_NODE : undefined,
        message: `The pattern ${quote(text)} ${problem}, so ${consequence}.`,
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
      const pattern = wildcardAsPattern(text);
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
    const catchAll = rules[index];
    const next = rules[index + 1];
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
