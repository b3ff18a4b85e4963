import { causing, changeTo, defineRule, fix, insert, quote, quoteFix, STOPS_NODE, type Rule } from '../../../core';
import { columnOf, textOf } from '../../../syntax';
import { text } from '../entry';
import { entriesNamed, type ReceptorConfig } from '../model';
import { refusalOf } from '../effects';

const reservedId = defineRule<ReceptorConfig>({
  id: 'receptor/reserved-id',
  severity: 'error',
  effect: STOPS_NODE,
  reason: '`localhost`, in any letter case, means "this node" in a mesh address, so no node can have it as its ID.',
  bad: '- node:\n    id: localhost\n- local-only:\n',
  good: '- node:\n    id: lab1\n- local-only:\n',
  *check(config) {
    for (const { value, at } of entriesNamed(config, 'node').map((node) => text(node, 'id'))) {
      if (value?.toLowerCase() !== 'localhost') continue;
      yield { at, message: `The node ID ${quote(value)} is reserved, so receptor will not start. Choose another.` };
    }
  },
});

const surprisingId = defineRule<ReceptorConfig>({
  id: 'receptor/surprising-id',
  severity: 'warning',
  concern: 'node-id',
  reason:
    'The node gets another ID than was meant: YAML turns an unquoted `010` into `8` and `no` into `false`, and `id:exec1` without a space is itself the ID. Releases after 1.4.9 also refuse any character but letters, digits and `. - _ @ :`.',
  bad: '- node:\n    id: 010\n- local-only:\n',
  good: '- node:\n    id: "010"\n- local-only:\n',
  *check(config) {
    for (const entry of entriesNamed(config, 'node')) {
      const { value, at, node, key } = text(entry, 'id');
      const written = textOf(node);
      if (!value || written === undefined) continue;
      const lacksSpace = !key && /^id:/i.test(value);
      const isPlaceholder = /[<>$]/.test(value);
      if (lacksSpace) {
        const isOnOwnLine = columnOf(config.source.text, at.start) < at.start - entry.at.start;
        const canRepair = isOnOwnLine && /^id:\S+$/i.test(value);
        const fixes = canRepair ? fix('Add the space', true, insert(at.start + 'id:'.length, ' ')) : [];
        yield {
          at,
          message: `With no space after the colon, the node's ID is ${quote(value)}. Write "id: ${value.slice(3)}".`,
          fixes,
        };
      } else if (written !== value) {
        const message = `Unquoted, ${written} is converted, so the node's ID is ${quote(value)}. Put it in quotes.`;
        yield { at, message, fixes: quoteFix(node, false) };
      } else if (/[^\w.@:-]/.test(value) && !isPlaceholder) {
        const message = `Releases after 1.4.9 refuse the ID ${quote(value)}, and will not start. Use only letters, digits and . - _ @ :`;
        yield { at, message };
      }
    }
  },
});

const SECONDS: Record<string, number> = { ns: 1e-9, us: 1e-6, µs: 1e-6, μs: 1e-6, ms: 1e-3, s: 1, m: 60, h: 3600 };
const PART = /(\d+\.?\d*|\.\d+)(ns|[u\u00b5\u03bc]s|ms|s|m|h)/g;

/** Reads a duration as Go's `ParseDuration` does. */
function secondsOf(duration: string): number | undefined {
  const body = duration.replace(/^[-+]/, '');
  const isOnlyParts = body !== '' && body.replace(PART, '') === '';
  if (body !== '0' && !isOnlyParts) return undefined;
  const total = [...body.matchAll(PART)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (SECONDS[unit] ?? 0),
    0,
  );
  return duration.startsWith('-') ? -total : total;
}

function repairDuration(written: string): string | undefined {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*([a-z]*)$/i.exec(written) ?? [];
  if (amount === undefined) {
    const joined = written.replaceAll(' ', '');
    return secondsOf(joined) === undefined ? undefined : joined;
  }
  const letter = unit.charAt(0).toLowerCase() || 's';
  if (letter === 'd') return `${Number(amount) * 24}h`;
  return 'smh'.includes(letter) ? amount + letter : undefined;
}

const badDuration = defineRule<ReceptorConfig>({
  id: 'receptor/bad-duration',
  severity: 'error',
  reason:
    'A duration is numbers with units from `ns` to `h`, and no spaces: `90s`, `1h30m`. There is no unit for days. The idle timeout cannot be under 21 seconds.',
  bad: '- node:\n    maxidleconnectiontimeout: 90\n- local-only:\n',
  good: '- node:\n    maxidleconnectiontimeout: 90s\n- local-only:\n',
  *check(config) {
    for (const entry of entriesNamed(config, 'node', 'work-signing')) {
      const { value, at, node } = text(entry, entry.name === 'node' ? 'maxidleconnectiontimeout' : 'tokenexpiration');
      if (!value) continue;
      const seconds = secondsOf(value);
      const written = textOf(node) ?? value;
      if (seconds === undefined) {
        const repair = repairDuration(written);
        yield {
          at,
          ...causing(
            refusalOf(config, entry),
            (outcome) =>
              `${quote(written)} is not a duration, so ${outcome}. Write a number with the unit s, m or h, such as ${repair ?? '90s'}.`,
          ),
          fixes: repair ? changeTo(at, repair) : [],
        };
      } else if (entry.name === 'node' && seconds < 21) {
        yield {
          at,
          effect: STOPS_NODE,
          message: `The idle timeout ${quote(written)} is under 21s, so receptor will not start. Raise it.`,
          fixes: changeTo(at, '21s'),
        };
      }
    }
  },
});

export const nodeRules: readonly Rule<ReceptorConfig>[] = [reservedId, surprisingId, badDuration];
