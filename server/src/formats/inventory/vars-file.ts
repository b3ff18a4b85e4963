import { cached, fix, isEncrypted, loadAnsible, typeName, type Fault, type Source } from '../../core';
import { firstContentLine, span, type Value } from '../../syntax';
import type { HoldsVariables } from './model';
import { assignmentsOf, isFalsy } from './read-yaml';
import { varsNotAMapping } from './rules/syntax';

export interface VarsFile extends HoldsVariables {
  readonly encrypted: boolean;
  readonly broken: boolean;
}

const REFUSAL = 'Ansible stops with an error as soon as it loads this file.';

export const readVarsFile: (source: Source) => VarsFile = cached((source) => {
  const empty: VarsFile = {
    source,
    refusal: REFUSAL,
    refusedEncodings: ['utf-16le', 'utf-16be', 'invalid'],
    encrypted: false,
    broken: false,
    problems: [],
    duplicates: [],
    assignments: [],
    faults: [],
  };
  if (isEncrypted(source)) return { ...empty, encrypted: true };

  const { value, problems, duplicates, broken } = loadAnsible(source);
  const file = { ...empty, broken, duplicates, assignments: assignmentsOf(source, value) };
  const fault = shapeFault(source, value, broken);
  // That fault explains the YAML parser's problems too.
  return fault ? { ...file, faults: [fault] } : { ...file, problems };
});

function shapeFault({ text }: Source, value: Value, broken: boolean): Fault | undefined {
  const at = firstContentLine(text);
  const notAMapping = (problem: string, fixes: Fault['fixes']): Fault => ({
    rule: varsNotAMapping,
    at,
    message: `A vars file is a YAML mapping, but this one ${problem}. ${REFUSAL} Write each variable as "name: value".`,
    fixes,
  });

  if (value.type === 'map' && !broken) return undefined;
  const startsAsIni = /^\w+\s*=/.test(text.slice(at.start));
  if (startsAsIni) return notAMapping('has INI lines', equalsToColons(text));
  // Ansible takes any empty value for a file with no variables.
  return broken || isFalsy(value) ? undefined : notAMapping(`is ${typeName(value)}`, []);
}

function equalsToColons(text: string): Fault['fixes'] {
  const edits = [...text.matchAll(/(?<=^\w+)[ \t]*=[ \t]*/gm)].map((match) => ({
    at: span(match.index, match.index + match[0].length),
    text: ': ',
  }));
  return fix('Change each "=" to ":"', false, ...edits);
}
