import { span } from '../../syntax';
import type { Finding, RuleInfo } from '../rule';
import { UNKNOWN_EFFECT } from '../effect';

// No small file causes a crash or passes a limit, so those rules have no examples.
const NO_EXAMPLES = { bad: '', good: '' };

export const crash: RuleInfo = {
  id: 'internal/crash',
  severity: 'warning',
  effect: UNKNOWN_EFFECT,
  reason:
    'A rule or a reader of Meshwright failed on this file. The other rules still report. The fault is ours, not yours.',
  ...NO_EXAMPLES,
};

export const fileTooLarge: RuleInfo = {
  id: 'limit/file-size',
  severity: 'warning',
  reason: 'The name is that of a file that Meshwright checks, but it is over 20 MB. It is not read.',
  ...NO_EXAMPLES,
};

export const tooManyFindings: RuleInfo = {
  id: 'limit/findings',
  severity: 'information',
  reason: 'One rule finds more than 2,000 faults in this file. The rest show once these are mended.',
  ...NO_EXAMPLES,
};

export const unknownRule: RuleInfo = {
  id: 'config/unknown-rule',
  severity: 'warning',
  reason:
    'No rule has the id or prefix that a setting or a comment names, so it has no effect. `meshwright explain` lists the rules.',
  bad: '#- .meshwright.yml\nrules:\n  receptor/no-backends: off\n',
  good: '#- .meshwright.yml\nrules:\n  receptor/no-backend: off\n',
};

export const unusedComment: RuleInfo = {
  id: 'config/unused-comment',
  severity: 'warning',
  reason:
    'The comment silences no finding. Either it stands on the wrong line, or its fault is mended and it would hide the next one.',
  bad: '#- receptor.conf\n- local-only:\n- log-level: info # meshwright: ignore receptor/invalid-value\n',
  good: '#- receptor.conf\n- local-only:\n- log-level: warn # meshwright: ignore receptor/invalid-value\n',
};

export const ENGINE_RULES: readonly RuleInfo[] = [crash, fileTooLarge, tooManyFindings, unknownRule, unusedComment];

/** It gives the error's type and its stack, but not its text, which may quote a secret. */
export function crashFinding(what: string, error: unknown): Finding {
  const cause = error instanceof Error ? error.name : 'error';
  const message = `Meshwright failed (${cause}) while ${what}, so faults may go unreported. This is a bug in Meshwright.`;
  return { at: span(0, 0), message, stack: error instanceof Error ? framesOf(error) : [] };
}

/** V8 starts a stack with the error's name and text, which may run over several lines. */
function framesOf({ stack = '', message }: Error): string[] {
  return stack
    .split('\n')
    .slice(message.split('\n').length)
    .map((frame) => frame.trim());
}
