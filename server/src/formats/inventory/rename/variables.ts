import { basename, dirname } from 'pathe';
import type { Project, TreeEntry } from '../../../core';
import { isTemplate } from '../../../syntax';
import { bind } from '../binder/bind';
import type { Passage } from '../binder/passage';
import type { Reading } from './readings';
import { mayReachAnsible, statementAt } from './verdicts';
import { wordsIn } from './words';

/** A name like this is meant for a reader that we may not have, such as a playbook in another repository. */
const SUGGESTS_HOSTS = /group|host|limit|target|pattern|inventor|peer/i;

/** The last part of a role's or a playbook's name, which is that of its folder or file. */
export function shortNameOf(written: string): string {
  return (
    basename(written.trim())
      .replace(/\.ya?ml$/, '')
      .split('.')
      .at(-1) ?? ''
  );
}

/** Tells the variables whose value never becomes a group's name, since all who read it are here and only print it. */
export function harmlessVariables(
  project: Project,
  tree: readonly TreeEntry[],
  readings: readonly Reading[],
): (variable: string) => boolean {
  const answers = new Map<string, boolean>();
  let seesAllReaders: boolean | undefined;
  return (variable) => {
    if (SUGGESTS_HOSTS.test(variable)) return false;
    seesAllReaders ??= holdsAllReaders(tree, readings);
    if (!seesAllReaders) return false;
    const answer = answers.get(variable) ?? readings.every((reading) => onlyPrints(reading, variable, project));
    answers.set(variable, answer);
    return answer;
  };
}

/** The project has plays, each role and playbook that they use, and nothing that reads variables by computed names. */
function holdsAllReaders(tree: readonly TreeEntry[], readings: readonly Reading[]): boolean {
  const roles = tree.filter(({ name }) => name === 'tasks' || name === 'meta').map(({ path }) => dirname(path));
  const playbooks = tree.filter(({ name }) => /\.ya?ml$/.test(name)).map(({ path }) => path);
  const present = { roles: new Set(roles.map(shortNameOf)), playbooks: new Set(playbooks.map(shortNameOf)) };
  let hasPlays = false;
  for (const reading of readings.filter(({ isVendored }) => !isVendored)) {
    for (const passage of reading.passages()) {
      const { meaning, text } = passage;
      hasPlays ||= meaning === 'pattern';
      const known = /\.ya?ml$/.test(text) ? present.playbooks : present.roles;
      if (meaning === 'role' && !known.has(shortNameOf(text))) return false;
      if (text.includes('vars') && bind(passage).readsAnyVariable) return false;
    }
  }
  return hasPlays;
}

function onlyPrints(reading: Reading, variable: string, project: Project): boolean {
  if (wordsIn(reading.source.text, variable).length === 0) return true;
  if (!reading.isUnderstood) return false;
  for (const passage of reading.passages()) if (!onlyPrintsIn(passage, variable, project)) return false;
  return true;
}

function onlyPrintsIn(passage: Passage, variable: string, project: Project): boolean {
  const isBare = passage.meaning === 'condition' || passage.meaning === 'expression';
  if (!isBare && !isTemplate(passage.text)) return passage.text !== variable;
  return wordsIn(passage.text, variable).every((word) => {
    const statement = statementAt(bind(passage), word);
    if (statement?.kind === 'text' || statement?.kind === 'comment') return true;
    const isPrinted = statement?.kind === 'output' && statement.value.kind === 'name';
    return isPrinted && passage.meaning === 'text' && !mayReachAnsible(passage, word, project);
  });
}
