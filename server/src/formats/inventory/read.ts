import { basename } from 'pathe';
import { cached, gather, loadAnsible, quote, type Source } from '../../core';
import { firstContentLine, lineText, span, type Loaded } from '../../syntax';
import { extensionOf, firstLineOf, looksLikeYaml, YAML_EXTENSIONS } from './file-types';
import { groupOverflow } from './group-depth';
import { hostOverflow } from './hosts-step';
import {
  CANNOT_READ,
  fail,
  type Assignment,
  type InventoryFile,
  type OpaqueKind,
  type ReaderState,
  type Step,
} from './model';
import { isInventoryTemplate, opaqueKindOf } from './opaque';
import { readIni } from './read-ini';
import { readYaml } from './read-yaml';
import { wrongShapeInfo, yamlInIniFile } from './rules/syntax';

/** An inventory as its author means it. A template is left unread, since its Jinja is no fault. */
export const readInventoryFile: (source: Source) => InventoryFile = cached((source) =>
  isInventoryTemplate(source) ? asTemplate(source) : readAsAnsible(source),
);

export const asTemplate: (source: Source) => InventoryFile = cached((source) => opaqueFile(source, 'template'));

/** Ansible tries its YAML reader first, if the extension allows, and its INI reader if that fails. */
export const readAsAnsible: (source: Source) => InventoryFile = cached((source) =>
  readWithExtensions(source, YAML_EXTENSIONS),
);

export function readWithExtensions(source: Source, yamlExtensions: readonly string[]): InventoryFile {
  const opaqueKind = opaqueKindOf(source);
  if (opaqueKind) return opaqueFile(source, opaqueKind);

  const reader: ReaderState = { source, steps: [], faults: [], listed: 0, texts: new Map() };
  const yaml = yamlExtensions.includes(extensionOf(source.path)) ? loadIfYaml(source) : undefined;
  if (yaml) return readYamlFile(reader, yaml);

  const isMisnamedYaml = looksLikeYaml(source) && /^\s+(?:hosts|children|vars):/m.test(source.text);
  if (isMisnamedYaml) return refuseMisnamedYaml(reader, yamlExtensions);

  readIni(reader);
  return finish(reader, 'ini');
}

function emptyFile(source: Source, syntax: InventoryFile['syntax']): InventoryFile {
  return {
    source,
    syntax,
    refusal: `${CANNOT_READ}, and goes on without its hosts.`,
    refusedEncodings: [],
    problems: [],
    duplicates: [],
    schemaFaults: [],
    faults: [],
    steps: [],
    assignments: [],
  };
}

export function opaqueFile(source: Source, opaqueKind: OpaqueKind): InventoryFile {
  return { ...emptyFile(source, 'opaque'), opaqueKind };
}

/** The file as YAML, if Ansible reads it so, or if it is meant to be YAML and does not parse. */
function loadIfYaml(source: Source): Loaded | undefined {
  if (looksLikeYaml(source)) return loadAnsible(source);

  const mayBeYaml = !firstLineOf(source).startsWith('[') && /:\s/.test(source.text);
  if (!mayBeYaml) return undefined;
  const loaded = loadAnsible(source);
  return loaded.problems.length === 0 && loaded.value.type === 'map' ? loaded : undefined;
}

function readYamlFile(reader: ReaderState, { value, problems, duplicates, broken }: Loaded): InventoryFile {
  const top = firstContentLine(reader.source.text);
  if (problems.length > 0 || value.type !== 'map') reader.steps.push({ type: 'failure', at: problems[0]?.at ?? top });
  if (!broken && value.type !== 'map' && value.type !== 'null') {
    const message = `The top level must be a mapping of groups, so ${CANNOT_READ}. Start with "all:" and "hosts:".`;
    reader.faults.push({ rule: wrongShapeInfo, at: top, message });
  }
  const schemaFaults = value.type === 'map' ? readYaml(reader, value) : [];
  // A broken tree still tells which names exist, but its faults would be guesses.
  if (broken) return finish(reader, 'yaml', { problems, faults: [], broken });
  return finish(reader, 'yaml', { problems, duplicates, schemaFaults });
}

function refuseMisnamedYaml(reader: ReaderState, yamlExtensions: readonly string[]): InventoryFile {
  const { path, text } = reader.source;
  const extension = yamlExtensions.find((each) => each.startsWith('.')) ?? '';
  const rename = { from: path, to: path.replace(/\.[^./]*$/, () => extension) };
  const advice = extension ? `Rename it to end in ${quote(extension)}.` : 'Drop its extension.';
  fail(reader, {
    rule: yamlInIniFile,
    at: firstContentLine(text),
    message: `This is YAML, but Ansible reads a ${extensionOf(path)} file as INI, and fails. ${advice}`,
    fixes: [{ title: `Rename to ${basename(rename.to)}`, safe: false, edits: [], rename }],
  });
  return finish(reader, 'ini', { broken: true });
}

function finish(reader: ReaderState, syntax: 'ini' | 'yaml', overrides: Partial<InventoryFile> = {}): InventoryFile {
  const { source, faults } = reader;
  const empty = emptyFile(source, syntax);
  const overflow = hostOverflow(reader) ?? groupOverflow(reader);
  if (overflow) {
    // The groups stay, or their vars files would seem to belong to nothing.
    const groups = reader.steps.filter(({ type }) => type === 'group');
    return { ...empty, steps: [...groups, { type: 'failure', at: overflow.at }], faults: [overflow], broken: true };
  }

  const refusedEncodings = ['utf-16le', 'utf-16be', syntax === 'ini' ? 'utf-8-bom' : 'invalid'] as const;
  const isRefused = refusedEncodings.some((each) => each === source.encoding);
  const steps = isRefused ? [stepForBadEncoding(source), ...reader.steps] : reader.steps;
  return {
    ...empty,
    faults,
    steps,
    refusedEncodings: isRefused ? refusedEncodings : [],
    assignments: gather(steps, assignmentsIn),
    ...overrides,
  };
}

function assignmentsIn(step: Step): readonly Assignment[] {
  if (step.type === 'hosts') return step.variables;
  return step.type === 'variable' ? [step.assignment] : [];
}

/** Ansible keeps a byte order mark in INI as text. Alone on its line, or before a comment, it is a host. */
function stepForBadEncoding(source: Source): Step {
  const at = span(0, 0);
  const isHost = source.encoding === 'utf-8-bom' && /^\s*(?:#|$)/.test(lineText(source.text, 0));
  if (!isHost) return { type: 'failure', at };
  const pattern = '\ufeff';
  return { type: 'hosts', group: 'ungrouped', pattern, names: [pattern], port: undefined, at, variables: [] };
}
