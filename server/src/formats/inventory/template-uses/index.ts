import { basename, dirname } from 'pathe';
import {
  ANSIBLE_SPACING,
  cached,
  isSample,
  isVendored,
  isWithin,
  uniqueBy,
  type Project,
  type Source,
  type Spacing,
  type TemplateHost,
  type TemplateInventory,
  type TemplateRun,
  type TemplateUse,
} from '../../../core';
import {
  builtinName,
  byCodePoint,
  entriesOf,
  expressionsIn,
  get,
  listOf,
  literalOf,
  parseTemplate,
  rootsOf,
  stringOf,
  visitValues,
  type Value,
} from '../../../syntax';
import { hostsOf, withAncestors, type Host } from '../build';
import { scopeOf } from '../installers/installer';
import { inventoryOf } from '../inventories';
import { firstFailureIn } from '../model';
import { nearestPlaybookFolders } from '../playbook-folders';
import { layering, varsFolders, type LoadedInventory } from '../variables';
import { chainsTo, fileNamedIn, playOf, stepsMentioning, type Step } from './calls';
import { hostsSelectedBy } from './hosts';
import { levelOfLayer, levelsAround, lookupIn, mayChangeGroups, reachOfOthers, type Level } from './variables';
import { actionOf } from '../binder/definitions';

/** The tasks that render a file, with the `template` module or the lookup of that name. */
export function usesOfTemplate(file: Source, project: Project): TemplateUse[] {
  const isThisFile = (step: Step, name: string | undefined): boolean =>
    fileNamedIn(project, step.source, name, 'templates') === file.path;
  const uses = stepsMentioning(project, basename(file.path)).flatMap((step): TemplateUse[] => {
    const options = actionOf(step, 'template')?.options;
    if (options && isThisFile(step, stringOf(get(options, 'src'))))
      return [{ spacing: spacingOf(options), runs: runsOf(project, step) }];
    return lookupsIn(step)
      .filter(({ name }) => isThisFile(step, name))
      .map(({ hasOptions }) =>
        hasOptions ? { spacing: undefined, runs: [] } : { spacing: ANSIBLE_SPACING, runs: runsOf(project, step) },
      );
  });
  if (uses.length > 0) return uses;
  // A task may pick the file through a variable. Unless some task changes the spacing, it is then Ansible's own.
  const isAnsibles = file.path.endsWith('.j2') && file.path.includes('/templates/');
  const mayDiffer = ['lstrip_blocks', 'trim_blocks'].some((option) => stepsMentioning(project, option).length > 0);
  return isAnsibles && !mayDiffer ? [{ spacing: ANSIBLE_SPACING, runs: [] }] : [];
}

function spacingOf(options: Value): Spacing | undefined {
  const flag = (name: string, fallback: boolean): boolean | undefined => {
    const value = get(options, name);
    if (!value) return fallback;
    if (value.type === 'boolean') return value.value;
    const word = stringOf(value)?.toLowerCase() ?? '';
    return ['yes', 'true', 'no', 'false'].includes(word) ? ['yes', 'true'].includes(word) : undefined;
  };
  const trimsBlocks = flag('trim_blocks', ANSIBLE_SPACING.trimsBlocks);
  const stripsIndents = flag('lstrip_blocks', ANSIBLE_SPACING.stripsIndents);
  return trimsBlocks === undefined || stripsIndents === undefined ? undefined : { trimsBlocks, stripsIndents };
}

/** The `template` lookups in a task's own options. */
function lookupsIn({ value, parents }: Step): { name: string | undefined; hasOptions: boolean }[] {
  const isOneTask = (parents.length > 0 || !get(value, 'hosts')) && !get(value, 'block');
  const texts: string[] = [];
  if (isOneTask) visitValues(value, (part) => texts.push(stringOf(part) ?? ''));
  return texts
    .filter((text) => text.includes('template'))
    .flatMap((text) => rootsOf(parseTemplate(text).body))
    .flatMap(({ expression }) => expressionsIn(expression))
    .flatMap((call) => {
      if (call.kind !== 'call' || call.target.kind !== 'name' || call.target.name !== 'lookup') return [];
      const [plugin, name] = call.args.map((argument) => literalOf(argument.value));
      return plugin && builtinName(plugin) === 'template'
        ? [{ name: name?.text, hasOptions: call.args.length > 2 }]
        : [];
    });
}

/** A loop renders the file many times on one host, and `run_once` on one host for all. */
const isPerHost = (task: Value): boolean =>
  !entriesOf(task).some(({ name }) => ['loop', 'run_once'].includes(name) || name.startsWith('with_'));

function conditionsOf(task: Value): string[] {
  const when = get(task, 'when');
  const all = when?.type === 'list' ? listOf(when) : [when].filter((each) => each !== undefined);
  return all.map((each) => (each.type === 'boolean' ? String(each.value) : (stringOf(each) ?? '')));
}

function runsOf(project: Project, task: Step): TemplateRun[] {
  return chainsTo(project, task).flatMap((chain) => {
    const [first = task] = chain;
    const enclosing = chain.flatMap(({ parents, value }) => [...parents, value]);
    if (!enclosing.every(isPerHost) || isVendored(project, first.source.path)) return [];
    const conditions = enclosing.flatMap(conditionsOf);
    if (isLocalPlay(playOf(first))) return [localRun(project, first.source, chain, conditions)];
    return inventoriesFor(project, first.source).flatMap((loaded) => runsIn(loaded, chain, conditions));
  });
}

const isLocalPlay = (play: Value | undefined): boolean =>
  ['localhost', '127.0.0.1'].includes(stringOf(get(play, 'hosts')) ?? '');

/** Such a play is a script, which usually gets extra vars. So only what it sets itself is taken as known. */
function localRun(
  project: Project,
  playbook: Source,
  chain: readonly Step[],
  conditions: readonly string[],
): TemplateRun {
  const { above } = levelsAround(project, chain);
  const variable = lookupIn(() => ['unknown', ...above], reachOfOthers(project, chain), false);
  return {
    host: { name: 'localhost', groupNames: () => undefined, variable },
    inventory: { scope: playbook.path, groups: () => undefined, host: () => undefined },
    conditions,
  };
}

/** The inventories that a playbook is run with, of those whose hosts are all known. */
function inventoriesFor(project: Project, playbook: Source): LoadedInventory[] {
  const folder = dirname(playbook.path);
  const isNear = (path: string): boolean =>
    nearestPlaybookFolders(project, dirname(path)).some((each) => isWithin(each, folder));
  const isOwn = (path: string): boolean => !isSample(path, project.root) && !isVendored(project, path);
  const all = project
    .filesOfKind('inventory')
    .filter((path) => isOwn(path) && isNear(path))
    .map((path) => inventoryOf(project, path));
  return uniqueBy(all, (loaded) => loaded)
    .filter(({ inventory }) =>
      inventory.files.every((file) => file.syntax !== 'opaque' && !file.broken && !firstFailureIn(file)),
    )
    .map((loaded) => ({ ...loaded, ...varsFolders(loaded.sourceFolders, folder) }));
}

function runsIn(loaded: LoadedInventory, chain: readonly Step[], conditions: readonly string[]): TemplateRun[] {
  const [first] = chain;
  const selected = first ? hostsSelectedBy(loaded.inventory, get(playOf(first), 'hosts')) : [];
  if (!first || selected.length === 0) return [];

  const { project, settings } = loaded;
  const { ofHost } = layering(loaded);
  const { below, above } = levelsAround(project, chain);
  const reachOf = reachOfOthers(project, chain);
  const areGroupsFixed = !mayChangeGroups(project);
  const describe = (host: Host, around: (own: Level[]) => Level[]): TemplateHost => ({
    name: host.name,
    groupNames: () => (areGroupsFixed ? groupNamesOf(host) : undefined),
    variable: lookupIn(() => around(ofHost(host).map(levelOfLayer)), reachOf, settings.mergesMappings),
  });
  const inHostvars = cached((host: Host) => describe(host, (own) => own));
  const inventory: TemplateInventory = {
    scope: scopeOf(loaded),
    groups: () => (areGroupsFixed ? membersOf(loaded) : undefined),
    host(name) {
      const host = loaded.inventory.hosts.get(name);
      return host && inHostvars(host);
    },
  };
  return selected.map((host) => ({
    host: describe(host, (own) => [...below, ...own, ...above]),
    inventory,
    conditions,
  }));
}

const groupNamesOf = ({ groups }: Host): string[] =>
  [...withAncestors(groups)]
    .map(({ name }) => name)
    .filter((name) => name !== 'all')
    .sort(byCodePoint);

function membersOf({ inventory }: LoadedInventory): Map<string, string[]> {
  return new Map([...inventory.groups].map(([name, group]) => [name, hostsOf(group).map((host) => host.name)]));
}
