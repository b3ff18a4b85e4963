import { basename, extname } from 'pathe';
import { cached, gather, isEncrypted, loadAnsible, type Source } from '../../core';
import { firstContentLine, get, lineText, slice, span } from '../../syntax';
import { hostOverflow } from './hosts-step';
import { CANNOT_READ, fail, type Assignment, type InventoryFile, type Reading, type Step } from './model';
import { readIni } from './read-ini';
import { isFalsy, readYaml } from './read-yaml';
import { yamlInIniFile, wrongShapeInfo } from './rules/syntax';

export const YAML_EXTENSIONS: readonly string[] = ['', '.yml', '.yaml', '.json'];

/** A sample is judged as the file that it will be copied to. */
export const extensionOf = (path: string): string => extname(basename(path).replace(/\.(?:example|sample)$/, ''));

const firstLine = ({ text }: Source): string => slice(text, firstContentLine(text));

/** By its first line. INI text never starts like this, since a host's name cannot end in a colon. */
export const looksLikeYaml = (source: Source): boolean =>
  /^(?:\{|%YAML|(?:"[^"]*"|[^\s=[][^\s=]*):(?:\s|$))/.test(firstLine(source)) ||
  /^(?:[ \t]*(?:#.*)?\r?\n)*---/.test(source.text);

export function isOpaque(source: Source): boolean {
  if (source.text.startsWith('#!') || isEncrypted(source) || extensionOf(source.path) === '.toml') return true;
  const plugin =
    (source.text.includes('plugin') && /^[ \t]*["']?plugin["']?\s*:/m.test(source.text)) || source.text.startsWith('{')
      ? get(loadAnsible(source).value, 'plugin')
      : undefined;
  return plugin !== undefined && !isFalsy(plugin);
}

const assignmentsIn = (steps: readonly Step[]): Assignment[] =>
  gather(steps, (step) => (step.type === 'hosts' ? step.variables : step.type === 'variable' ? [step.assignment] : []));

/** Ansible tries its YAML reader first, if the extension allows, and its INI reader if that fails. */
export const readInventoryFile: (source: Source) => InventoryFile = cached((source) => {
  const reading: Reading = { source, steps: [], faults: [], listed: 0, texts: new Map() };
  const base = {
    source,
    refusal: `${CANNOT_READ}, and goes on without its hosts.`,
    problems: [],
    duplicates: [],
    schemaFaults: [],
  };
  const finish = (syntax: InventoryFile['syntax'], extra: Partial<InventoryFile> = {}): InventoryFile => {
    const refusedEncodings = ['utf-16le', 'utf-16be', syntax === 'ini' ? 'utf-8-bom' : 'invalid'] as const;
    const isRefused = syntax !== 'opaque' && refusedEncodings.some((each) => each === source.encoding);
    const overflow = hostOverflow(reading);
    if (overflow) {
      // The groups stay, or their vars files would seem to belong to nothing.
      const steps: Step[] = [...reading.steps.filter(({ type }) => type === 'group'), { type: 'failure' }];
      return { ...base, syntax, steps, faults: [overflow], assignments: [], refusedEncodings: [], broken: true };
    }
    const steps = isRefused ? [...misread(source), ...reading.steps] : reading.steps;
    return {
      ...base,
      faults: reading.faults,
      steps,
      syntax,
      refusedEncodings: isRefused ? refusedEncodings : [],
      assignments: assignmentsIn(steps),
      ...extra,
    };
  };
  if (isOpaque(source)) return finish('opaque');

  const takesYaml = YAML_EXTENSIONS.includes(extensionOf(source.path));
  const isYaml = looksLikeYaml(source);
  const loaded =
    takesYaml && (isYaml || (!firstLine(source).startsWith('[') && /:\s/.test(source.text)))
      ? loadAnsible(source)
      : undefined;
  if (loaded && (isYaml || (loaded.problems.length === 0 && loaded.value.type === 'map'))) {
    const { value, problems, duplicates, broken } = loaded;
    if (problems.length > 0 || value.type !== 'map') reading.steps.push({ type: 'failure' });
    if (!broken && value.type !== 'map' && value.type !== 'null') {
      const message = `The top level must be a mapping of groups, so ${CANNOT_READ}. Start with "all:" and "hosts:".`;
      reading.faults.push({ rule: wrongShapeInfo, at: firstContentLine(source.text), message });
    }
    const schemaFaults = value.type === 'map' ? readYaml(reading, value) : [];
    // A broken tree still tells which names exist, but its faults would be guesses.
    return finish('yaml', broken ? { problems, faults: [], broken } : { problems, duplicates, schemaFaults });
  }
  if (isYaml && /^\s+(?:hosts|children|vars):/m.test(source.text)) {
    const message = `This is YAML, but Ansible reads a ${extensionOf(source.path)} file as INI, and fails. Rename it to end in ".yml".`;
    const rename = { from: source.path, to: source.path.replace(/\.[^./]*$/, '.yml') };
    const fixes = [{ title: `Rename to ${basename(rename.to)}`, safe: false, edits: [], rename }];
    fail(reading, { rule: yamlInIniFile, at: firstContentLine(source.text), message, fixes });
    return finish('ini', { broken: true });
  }
  readIni(reading);
  return finish('ini');
});

/** Ansible keeps a byte order mark in INI as text. Alone on its line, or before a comment, it is a host. */
function misread(source: Source): Step[] {
  const isHost = source.encoding === 'utf-8-bom' && /^\s*(?:#|$)/.test(lineText(source.text, 0));
  const pattern = '\ufeff';
  return [
    isHost
      ? { type: 'hosts', group: 'ungrouped', pattern, names: [pattern], port: undefined, at: span(0, 0), variables: [] }
      : { type: 'failure' },
  ];
}
