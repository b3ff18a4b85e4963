import { basename, dirname } from 'pathe';
import { cached, isEncrypted, type Source } from '../../../core';
import {
  builtinName,
  entriesOf,
  get,
  listOf,
  span,
  splitWords,
  stringOf,
  type Entry,
  type Value,
} from '../../../syntax';
import { isTaskKeyword } from './keywords';
import { partOf, passageOf, passagesIn, passagesOfVariable, wholeFile, type Meaning, type Passage } from './passage';
import { withoutTags } from './patterns';
import { isPlay, type AnsibleFile } from './playbook';

/** The keywords of plays, tasks and role entries that hold more than text. */
const KEYWORD_MEANINGS = new Map<string, Meaning>([
  ['hosts', 'pattern'],
  ['with_inventory_hostnames', 'pattern'],
  ['when', 'condition'],
  ['changed_when', 'condition'],
  ['failed_when', 'condition'],
  ['until', 'condition'],
  ['delegate_to', 'host'],
  ['vars_files', 'path'],
  ['with_file', 'path'],
  ['with_fileglob', 'path'],
  ['with_first_found', 'path'],
  ['loop', 'data'],
  ['vars_prompt', 'data'],
  ['module_defaults', 'data'],
]);

const TASK_LISTS = new Set(['pre_tasks', 'tasks', 'post_tasks', 'handlers', 'block', 'rescue', 'always']);

/** What a module's options mean. `''` is its text with no option's name, and `'*'` any option that is not listed. */
type Options = Readonly<Record<string, Meaning | 'variable'>>;

const LOADS_FILE: Options = { '*': 'path' };
const RUNS_ROLE: Options = { name: 'role', '*': 'path' };
const ANY_DATA: Options = { '*': 'data' };
/** A module runs on its host, where there is no inventory. Only one that hands a pattern on to Ansible needs one. */
const ORDINARY: Options = { src: 'path', limit: 'data', pattern: 'data', host_filter: 'data', '*': 'text' };

const MODULES = new Map<string, Options>([
  ['add_host', { groups: 'groups', group: 'groups', groupname: 'groups', name: 'text', '*': 'variable' }],
  ['group_by', { key: 'groups', parents: 'groups', '*': 'data' }],
  ['set_fact', { '*': 'variable' }],
  ['set_stats', ANY_DATA],
  ['assert', { that: 'condition', '*': 'text' }],
  ['debug', { var: 'expression', '*': 'text' }],
  ['include_vars', LOADS_FILE],
  ['include_tasks', LOADS_FILE],
  ['import_tasks', LOADS_FILE],
  ['include', LOADS_FILE],
  ['import_playbook', { '*': 'role' }],
  ['include_role', RUNS_ROLE],
  ['import_role', RUNS_ROLE],
]);

/** These modules manage AWX's own inventories and jobs, which may have the same groups. */
const AWX_MODULE = /^(?:awx\.awx\.|ansible\.(?:controller|tower)\.|tower_)/;
const COMMANDS = new Set(['command', 'shell', 'raw', 'script', 'expect', 'cron']);

/** Every string of a playbook, a role's file or a template, with what Ansible does with it. */
export const passagesOf: (file: AnsibleFile) => readonly Passage[] = cached(({ source, root }) => {
  if (root) return [...passagesBelow(source, root)];
  return isEncrypted(source) ? [] : [wholeFile(source, 'text', true)];
});

export function* passagesBelow(source: Source, root: Value): Generator<Passage> {
  if (root.type === 'list') {
    for (const item of root.items) yield* isPlay(item) ? keywords(source, entriesOf(item)) : task(source, item);
  } else if (basename(dirname(source.path)) === 'meta') {
    for (const { name, value } of entriesOf(root)) {
      if (name === 'dependencies') yield* roles(source, value);
      else yield* passagesIn(source, value, name === 'galaxy_info' ? 'text' : 'data');
    }
  } else {
    yield* variables(source, root);
  }
}

function* variables(source: Source, mapping: Value): Generator<Passage> {
  if (mapping.type !== 'map') yield* passagesIn(source, mapping, 'data');
  for (const { name, value } of entriesOf(mapping)) yield* passagesOfVariable({ source, name, value });
}

function* keywords(source: Source, entries: readonly Entry[]): Generator<Passage> {
  for (const { name, value } of entries) {
    if (TASK_LISTS.has(name) && value.type === 'list') {
      for (const item of value.items) yield* task(source, item);
    } else if (name === 'roles') {
      yield* roles(source, value);
    } else if (name === 'vars') {
      yield* variables(source, value);
    } else if (name === 'loop_control') {
      yield* options(source, value, { break_when: 'condition', '*': 'text' });
    } else {
      const usual = name.startsWith('with_') ? 'data' : 'text';
      yield* passagesIn(source, value, KEYWORD_MEANINGS.get(name) ?? usual);
    }
  }
}

function* roles(source: Source, list: Value): Generator<Passage> {
  if (list.type !== 'list') yield* passagesIn(source, list, 'data');
  for (const role of listOf(list)) {
    if (role.type !== 'map') yield* passagesIn(source, role, 'role');
    const nameKey = get(role, 'role') ? 'role' : 'name';
    for (const entry of entriesOf(role)) {
      if (entry.name === nameKey) yield* passagesIn(source, entry.value, 'role');
      else if (isTaskKeyword(entry.name)) yield* keywords(source, [entry]);
      else yield* passagesOfVariable({ source, name: entry.name, value: entry.value });
    }
  }
}

function* task(source: Source, value: Value): Generator<Passage> {
  const entries = entriesOf(value);
  const actions = entries.filter(({ name }) => !isTaskKeyword(name));
  const action = actions.length === 1 ? actions[0] : undefined;
  const args = get(value, 'args');
  if (value.type !== 'map') yield* passagesIn(source, value, 'data');
  yield* keywords(
    source,
    entries.filter(({ name }) => isTaskKeyword(name) && name !== 'args'),
  );
  // With two modules it is no task, and nothing is known of its values.
  const meanings = action && action.name !== 'hosts' ? optionMeanings(source, action) : ANY_DATA;
  for (const each of actions) yield* options(source, each.value, meanings);
  if (args) yield* options(source, args, meanings);
}

function moduleOf({ name, value }: Entry): string {
  if (name !== 'action' && name !== 'local_action') return name;
  const written = stringOf(get(value, 'module') ?? value) ?? '';
  return written.trim().split(/\s/)[0] ?? '';
}

function optionMeanings(source: Source, action: Entry): Options {
  const module = builtinName({ text: moduleOf(action) });
  if (AWX_MODULE.test(module) || module.includes('{{')) return ANY_DATA;
  if (!COMMANDS.has(module)) return MODULES.get(module) ?? ORDINARY;
  const runsAnsible = [...passagesIn(source, action.value, 'text')].some(({ text }) => namesAnsibleProgram(text));
  return runsAnsible ? ANY_DATA : ORDINARY;
}

/** Whether a command line may hold a host pattern. */
export function namesAnsibleProgram(text: string): boolean {
  return /\bansible(?:-[a-z]+)?(?:\s|$)|(?:^|\s)(?:-l|--limit)\b/.test(text);
}

function meaningOf(option: string, meanings: Options): Meaning | 'variable' {
  return (Object.hasOwn(meanings, option) ? meanings[option] : meanings['*']) ?? 'data';
}

function* options(source: Source, given: Value, meanings: Options): Generator<Passage> {
  const line = passageOf(source, given, 'data');
  if (line) yield* freeForm(line, meanings);
  if (given.type === 'list') yield* passagesIn(source, given, 'data');
  for (const { name, value } of entriesOf(given)) {
    const meaning = meaningOf(name, meanings);
    yield* meaning === 'variable' ? passagesOfVariable({ source, name, value }) : passagesIn(source, value, meaning);
  }
}

/** Options that are written as `name=value` words. The text between them has the meaning of any other option. */
function* freeForm(line: Passage, meanings: Options): Generator<Passage> {
  const other = meaningOf('*', meanings);
  const restMeaning = other === 'variable' ? 'data' : other;
  let done = 0;
  for (const word of splitWords(withoutTags(line.text), 0, 'between-words').words) {
    const [head, name = ''] = /^(\w+)=/.exec(word.text) ?? [];
    const meaning = meaningOf(name, meanings);
    if (head === undefined || meaning === other) continue;
    const start = word.start + head.length;
    const quotes = /^(["']).*\1$/s.test(line.text.slice(start, word.end)) ? 1 : 0;
    yield partOf(line, span(done, word.start), restMeaning);
    yield partOf(line, span(start + quotes, word.end - quotes), meaning === 'variable' ? 'data' : meaning);
    done = word.end;
  }
  yield partOf(line, span(done, line.text.length), restMeaning);
}
