import { CURSOR, type Slot, type Source } from '../../../core';
import { ansibleYaml, contains, missingClosers, resolve, statementsIn, textOf } from '../../../syntax';
import { bind, type Bindings } from './bind';
import type { Meaning } from './passage';
import { passagesBelow } from './plays';

export type Expected = 'group' | 'host' | 'variable';

const bindText = (source: Source, text: string, meaning: Meaning): Bindings =>
  bind({ source, text, meaning, isRendered: true });

/** The kinds of name that fit at the cursor in a playbook. It gives no list where the binder knows nothing of the place. */
export function expectedInPlaybook(slot: Slot, source: Source): readonly Expected[] | undefined {
  const [root] = slot.chain;
  const passages = root && !source.path.endsWith('.j2') ? passagesBelow(source, resolve(root, ansibleYaml).value) : [];
  const passage = [...passages].find(({ text }) => text.includes(CURSOR));
  return passage ? expectedIn(source, passage.text, passage.meaning) : expectedInValue(slot, source);
}

/** The kinds of name that fit in a variable's value or a template, where only tags hold names. */
export function expectedInValue({ chain, before, after }: Slot, source: Source): readonly Expected[] | undefined {
  const scalar = textOf(chain.at(-1));
  if (scalar?.includes(CURSOR) && scalar.includes('{')) return expectedIn(source, scalar, 'data');
  // The line may hold an `elif`, which needs an `if` before it.
  return expectedIn(source, `{% if true %}${before}${CURSOR}${after}`, 'data');
}

function expectedIn(source: Source, text: string, meaning: Meaning): readonly Expected[] | undefined {
  const whole = bindText(source, text, meaning);
  const isHalfTyped = statementAtCursor(whole) === 'unread';
  const bindings = isHalfTyped ? bindText(source, finished(text), meaning) : whole;
  const member = bindings.members.find((each) => each.text.includes(CURSOR));
  if (member) return member.kinds;
  if (bindings.variables.some(({ name }) => name.includes(CURSOR))) return ['variable'];
  return statementAtCursor(bindings) === 'text' ? undefined : [];
}

function statementAtCursor({ passage, template }: Bindings): string | undefined {
  const inside = passage.text.indexOf(CURSOR) + 1;
  return statementsIn(template.body).findLast((statement) => contains(statement, inside))?.kind;
}

/** The text up to the cursor, with its open quote, brackets and tag closed. */
function finished(text: string): string {
  const typed = text.slice(0, text.indexOf(CURSOR) + CURSOR.length);
  const opener = Math.max(typed.lastIndexOf('{{'), typed.lastIndexOf('{%'));
  if (opener < 0) return typed + missingClosers(typed);
  const closer = typed.startsWith('{{', opener) ? ' }}' : ' %}';
  return typed + missingClosers(typed.slice(opener + 2)) + closer;
}
