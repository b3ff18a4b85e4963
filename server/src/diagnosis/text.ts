import type { Report } from '../protocol';
import { verbatim, withEvidence, type Draft } from './report';
import { ANYONE, causeOf, sightingsIn, UNKNOWN_TEXT } from './symptoms';
import { HARMLESS } from './symptoms/receptor';

const ALARMING = /error|fail|fatal|panic|exception|denied|forbidden|refused|unable|cannot|invalid/i;
const MAX_UNKNOWN_LINES = 5;

/** The cause of an error or log text, from the text alone. */
export function explainText(text: string): Report {
  const notes = HARMLESS.filter(([pattern]) => pattern.test(text)).map(([, why]) => `Harmless: ${why}`);
  const known = sightingsIn(text).map((each) => withEvidence(causeOf(each, ANYONE), verbatim(each.line)));
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim() && !HARMLESS.some(([each]) => each.test(line)));
  const alarming = lines.filter((line) => ALARMING.test(line));
  const shown = (alarming.length > 0 || lines.length > MAX_UNKNOWN_LINES ? alarming : lines).slice(-MAX_UNKNOWN_LINES);
  const unknown: Draft[] = shown.length > 0 ? [withEvidence(UNKNOWN_TEXT, ...shown.map(verbatim))] : [];
  const causes = known.length > 0 ? known : unknown;
  const isFault = known.length + alarming.length > 0;
  return {
    subject: 'The text',
    verdict: isFault ? 'fault' : causes.length > 0 ? 'unknown' : 'fine',
    summary: known.length > 0 ? 'shows a known fault' : isFault ? 'shows an unknown fault' : 'shows no known fault',
    causes: causes.map(({ evidence = [], advice = [], ...cause }) => ({ ...cause, evidence, advice, places: [] })),
    notes,
  };
}
