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
  const base = { source, refusal: REFUSAL, refusedEncodings: ['utf-16le', 'utf-16be', 'invalid'] } as const;
  if (isEncrypted(source))
    return { ...base, encrypted: true, broken: false, problems: [], duplicates: [], assignments: [], faults: [] };
  const { value, problems, duplicates, broken } = loadAnsible(source);
  const isIni = /^\w+\s*=/.test(source.text.slice(firstContentLine(source.text).start));
  const isWrong = isIni ? broken || value.type !== 'map' : !broken && value.type !== 'map' && !isFalsy(value);
  const faults = isWrong ? [notAMapping(source, value, isIni)] : [];
  return {
    ...base,
    encrypted: false,
    broken,
    problems: isWrong ? [] : problems,
    duplicates,
    assignments: assignmentsOf(source, value),
    faults,
  };
});

function notAMapping({ text }: Source, value: Value, isIni: boolean): Fault {
  const edits = [...text.matchAll(/(?<=^\w+)[ \t]*=[ \t]*/gm)].map((match) => ({
    at: span(match.index, match.index + match[0].length),
    text: ': ',
  }));
  return {
    rule: varsNotAMapping,
    at: firstContentLine(text),
    message: `A vars file is a YAML mapping, but this one ${isIni ? 'has INI lines' : `is ${typeName(value)}`}. ${REFUSAL} Write each variable as "name: value".`,
    fixes: isIni ? fix('Change each "=" to ":"', false, ...edits) : [],
  };
}
