import { cached, placeInString } from '../../core';
import { isTemplate, parseTemplate, visitValues, type Span, type Template } from '../../syntax';
import type { Assignment, HoldsVariables } from './model';

/** A string that Ansible will render, in the value of a variable. */
export interface TemplatedValue extends Template {
  readonly assignment: Assignment;
  readonly isWholeValue: boolean;
  /** From a span of the string to a span of the file. */
  readonly place: (part: Span) => Span;
}

export const templatesOf: (file: HoldsVariables) => readonly TemplatedValue[] = cached(({ source, assignments }) => {
  const found: TemplatedValue[] = [];
  for (const assignment of isTemplate(source.text) ? assignments : []) {
    visitValues(assignment.value, (value) => {
      if (value.type !== 'string' || value.mark || !isTemplate(value.value)) return;
      const place = (part: Span): Span => placeInString(source.text, value.node ?? assignment.at, value.value, part);
      found.push({ ...parseTemplate(value.value), assignment, isWholeValue: value === assignment.value, place });
    });
  }
  return found;
});
