import type { Gap } from '../coverage';
import { fix } from '../edits';
import type { Lookalike } from '../pasted';
import { defineRule, type Rule } from '../rule';
import type { YamlModel } from './yaml';

export interface PastedModel extends Pick<YamlModel, 'refusal' | 'refusalEffect'> {
  /** Where there is any, nothing else of the document is read. */
  readonly pasteDamage: readonly Lookalike[];
}

export const pastedText: Rule<PastedModel> = defineRule({
  id: 'syntax/pasted-text',
  severity: 'error',
  reason:
    'Text from a web page or a word processor can bring no-break spaces, long dashes, curly quotes, zero-width spaces or a Markdown fence with it. YAML takes them for parts of names, so the file does not mean what it shows.',
  bad: '#- receptor.conf\n\u2013 tcp-listener:\n    port: 27199\n',
  good: '#- receptor.conf\n- tcp-listener:\n    port: 27199\n',
  *check({ pasteDamage, refusal, refusalEffect }) {
    const [first] = pasteDamage;
    if (!first) return;
    const advice = pasteDamage.length > 1 ? `Retype it, and ${pasteDamage.length - 1} more like it.` : 'Retype it.';
    yield {
      at: first.at,
      effect: refusalEffect,
      message: `This is ${first.name}, which YAML takes for ordinary text. ${refusal} ${advice}`,
      fixes: fix('Change to plain text', false, ...pasteDamage.map(({ at, text }) => ({ at, text }))),
    };
  },
});

export function pasteGaps([first]: readonly Lookalike[]): Gap[] {
  const reason = 'Pasted characters hide its structure, so its settings are not checked.';
  return first ? [{ at: first.at, cause: 'syntax', reason }] : [];
}
