import { firstContentLine, visitValues, type Span, type SyntaxProblem, type Value } from '../syntax';
import type { Source } from './source';

/** A part of a document that was not examined. Whatever gives up on a part returns one. */
export interface Gap {
  readonly at: Span;
  readonly cause: 'template' | 'encrypted' | 'dynamic' | 'syntax' | 'limit' | 'peer' | 'crash' | 'unread';
  /** A sentence, which quotes no value. */
  readonly reason: string;
  /** Nothing in the file was examined, so it does not count as checked. */
  readonly isWholeFile?: boolean;
  /** Nodes or links may be missing from the mesh because of it. */
  readonly hidesMesh?: boolean;
}

export const hidingMesh = (gap: Gap): Gap => ({ ...gap, hidesMesh: true });

export const encryptedGap = ({ text }: Source): Gap => ({
  at: firstContentLine(text),
  cause: 'encrypted',
  reason: 'It is encrypted.',
  isWholeFile: true,
});

export const templateLogicGap = (at: Span): Gap => ({
  at,
  cause: 'template',
  reason: 'Jinja statements decide what it holds, so its settings are not checked.',
});

/** The gap that a document leaves when it does not parse. Its first problem is the one that has a finding. */
export function syntaxGaps([problem]: readonly SyntaxProblem[]): Gap[] {
  if (!problem) return [];
  const { at, code } = problem;
  if (code === 'limit') return [{ at, cause: 'limit', reason: 'It is past a size limit, so it is not checked.' }];
  return [{ at, cause: 'syntax', reason: 'It does not parse, so its settings are not checked.' }];
}

/** A gap for each value that a template or a vault hides. */
export function hiddenValueGaps(root: Value): Gap[] {
  const gaps: Gap[] = [];
  visitValues(root, (value) => {
    if (value.type !== 'unknown' || !value.node) return;
    const at = value.node;
    if (value.why === 'template') gaps.push({ at, cause: 'template', reason: 'A templated value is not checked.' });
    if (value.why === 'vault') gaps.push({ at, cause: 'encrypted', reason: 'An encrypted value is not checked.' });
  });
  return gaps;
}
