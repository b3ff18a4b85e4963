import { span } from '../../syntax';
import type { Finding, RuleInfo } from '../rule';

// The engine's own findings. No small file causes them, so they alone have no examples.
const NO_EXAMPLES = { bad: '', good: '' };

export const crash: RuleInfo = {
  id: 'internal/crash',
  severity: 'warning',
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
  reason: 'One rule finds more than 10,000 faults in this file. The rest show once these are mended.',
  ...NO_EXAMPLES,
};

export const ENGINE_RULES: readonly RuleInfo[] = [crash, fileTooLarge, tooManyFindings];

/** It gives only the error's type, since its text may quote a secret. */
export function crashFinding(what: string, error: unknown): Finding {
  const cause = error instanceof Error ? error.name : 'error';
  const message = `Meshwright failed (${cause}) while ${what}, so faults may go unreported. This is a bug in Meshwright.`;
  return { at: span(0, 0), message };
}
