import { basename } from 'pathe';
import { isWithin, lineReference, quote, roleOf, type Doubt, type Place, type TreeEntry } from '../../../core';
import { isTemplate, slice, span, type Span } from '../../../syntax';
import { bind, type Bindings } from '../binder/bind';
import { placeOf, type Passage } from '../binder/passage';
import { asWildcard, matchesWildcard, selects, termsOf, type Term } from '../binder/patterns';
import type { Reading } from './readings';
import { REASONS } from './reasons';
import { shortNameOf } from './variables';
import type { Knowledge } from './verdicts';
import { wordsIn } from './words';

/** One rename, with all that is known of the project. */
export interface Search extends Knowledge {
  readonly name: string;
  readonly next: string;
  readonly tree: readonly TreeEntry[];
  readonly readings: readonly Reading[];
}

/** What can reach the group without writing its name. */
export interface Indirect {
  readonly doubts: Doubt[];
  /** A pattern that surely selects other hosts afterwards. */
  refusal: string | undefined;
}

export function indirectUses(search: Search): Indirect {
  const found: Indirect = { doubts: [], refusal: undefined };
  const hasNamesake = hasFileNamedAfterGroup(search);
  const installedUsers = installedUsersOf(search);
  for (const reading of search.readings.filter(({ isVendored }) => !isVendored)) {
    for (const passage of reading.passages()) {
      const isPlainData = (passage.meaning === 'data' || passage.meaning === 'text') && !/[{*]/.test(passage.text);
      if (isPlainData) continue;
      const bindings = bind(passage);
      const placed = (part: Span): Place => ({ source: reading.source, at: placeOf(passage, part) });
      const doubt = (parts: readonly Span[], reason: string): void => {
        for (const part of parts) found.doubts.push({ ...placed(part), reason, isName: false });
      };
      const changing = bindings.selectors.find((term) => changesItsSelection(term, search));
      if (changing) found.refusal ??= patternRefusal(changing, placed(changing), search);
      doubt(computedNames(bindings, search), REASONS.computed);
      doubt(usesOfGroup(bindings, search.next), REASONS.newName);
      if (hasNamesake) doubt(bindings.leaks, REASONS.leak);
      if (passage.meaning === 'role' && installedUsers.has(shortNameOf(passage.text))) {
        doubt([whole(passage)], REASONS.vendored);
      }
    }
  }
  return found;
}

const whole = ({ text }: Passage): Span => span(0, text.length);

const usesOfGroup = ({ members }: Bindings, name: string): Span[] =>
  members.filter(({ text, kinds }) => text === name && kinds.includes('group'));

function changesItsSelection(term: Term, { name, next }: Search): boolean {
  return term.kind !== 'computed' && selects(term, name) !== selects(term, next);
}

function patternRefusal(term: Term, place: Place, { project, name, next }: Search): string {
  const [selected, missed] = selects(term, name) ? [name, next] : [next, name];
  const where = lineReference(project.root, place);
  return `The pattern ${quote(term.text)} at ${where} selects ${quote(selected)} but not ${quote(missed)}, so it would select other hosts. Change it first.`;
}

/** The places that put a name together, or match names, in a way that fits the group's. */
function computedNames(bindings: Bindings, search: Search): Span[] {
  const { passage, selectors, searches } = bindings;
  const fits = (term: Term): boolean =>
    term.kind === 'computed' ? matchesWildcard(term.text, search.name) : selects(term, search.name) === undefined;
  const parts = [...selectors.filter(fits), ...searches, ...computedInData(passage, search)];
  if (isComputedVarsPath(passage, search)) parts.push(whole(passage));
  // Where the name itself stands in the part, that is offered instead.
  return parts.filter((part) => wordsIn(slice(passage.text, part), search.name).length === 0);
}

/** A shape that is only tags and signs fits too many names to say anything. */
const hasLetters = (shape: string): boolean => /\p{L}{2}/u.test(shape);

function computedInData(passage: Passage, search: Search): Span[] {
  const { meaning, text, variable } = passage;
  if (meaning !== 'data' || /\s/.test(asWildcard(text.trim()))) return [];
  const fitting = termsOf(text).filter(
    (term) => term.kind !== 'name' && hasLetters(term.text) && matchesWildcard(term.text, search.name),
  );
  const isHarmless = fitting.length > 0 && variable !== undefined && search.isHarmless(variable);
  return isHarmless ? [] : fitting;
}

function isComputedVarsPath({ meaning, text }: Passage, { moves }: Search): boolean {
  if (meaning !== 'path' || !isTemplate(text)) return false;
  const steps = asWildcard(text).split('/');
  const step = steps.includes('group_vars') ? steps[steps.indexOf('group_vars') + 1] : undefined;
  if (step === undefined || !hasLetters(step.replace(/\.\w+$/, ''))) return false;
  return moves.some(({ from }) => matchesWildcard(step, basename(from)));
}

/** Such a file may be chosen by a group's name, as in `include_vars: "{{ item }}.yml"`. */
function hasFileNamedAfterGroup({ tree, name, moves }: Search): boolean {
  return tree.some(
    (entry) => entry.name.split('.')[0] === name && !moves.some(({ from }) => isWithin(from, entry.path)),
  );
}

/** The installed roles and playbooks that name the group. Their files are not the user's to change. */
function installedUsersOf({ readings, name }: Search): Set<string> {
  const users = readings
    .filter(({ isVendored, source }) => isVendored && source.text.includes(name))
    .filter((reading) => [...reading.passages()].some((passage) => usesOfGroup(bind(passage), name).length > 0));
  return new Set(users.map(({ source }) => shortNameOf(roleOf(source.path) ?? source.path)));
}
