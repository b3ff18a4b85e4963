import { basename, dirname, extname, join } from 'pathe';
import {
  cached,
  defineQuery,
  defineRule,
  groupBy,
  hasSampleEnding,
  nearMiss,
  quote,
  sameItems,
  sameJson,
  series,
  sourcesOfKind,
  uniqueBy,
  type Definition,
  type Finding,
  type Fix,
  type Project,
  type Query,
  type Rule,
  type Source,
} from '../../../core';
import { firstContentLine } from '../../../syntax';
import { hidesHosts } from '../blind-spots';
import { YAML_EXTENSIONS } from '../file-types';
import { hostCalled } from '../host-aliases';
import type { HoldsVariables, InventoryFile } from '../model';
import { membersLike } from '../near-members';
import { installersOfFile } from '../installers';
import { isVarsPath, ownerOf, varsPathOf, type VarsPath } from '../vars-paths';
import { inventoriesUsing, isInventoryPath, varsSettingsIn } from '../inventories';
import { isPlaybookFolder, nearestPlaybookFolders } from '../playbook-folders';
import { validGroupName } from '../configuration/reading';
import type { AnsibleSettings } from '../configuration/settings';
import type { LoadedInventory } from '../variables';
import { varsEntry, withDot } from '../vars-lookup';
import { isKnown } from './templates';

/** A file or folder in `group_vars` or `host_vars`. */
interface VarsEntry extends VarsPath {
  readonly folder: string;
  /** The entry without its extension. */
  readonly name: string;
  readonly extension: string;
  /** Those that Ansible is set to read. */
  readonly readExtensions: readonly string[];
}

type Explanation = Omit<Finding, 'at'>;

/** `unmatched`: the name is near no known one, and may appear at run time. */
type Verdict = Explanation | 'unmatched' | undefined;

const MISTAKEN_EXTENSIONS = ['.ini', '.cfg', '.conf', '.toml'];

function entryOf(parts: VarsPath, { varsExtensions }: AnsibleSettings): VarsEntry {
  const { base, kind, entry, below } = parts;
  const readExtensions = varsExtensions.map(withDot);
  const known = [...readExtensions, ...YAML_EXTENSIONS, ...MISTAKEN_EXTENSIONS];
  const ending = known.find((each) => each !== '' && each !== entry && entry.endsWith(each));
  const extension = below === undefined ? (ending ?? '') : '';
  const name = entry.slice(0, entry.length - extension.length);
  return { ...parts, folder: `${base}/${kind}_vars`, name, extension, readExtensions };
}

const hasReadExtension = ({ extension, readExtensions }: VarsEntry): boolean => readExtensions.includes(extension);

const usualExtension = ({ readExtensions }: VarsEntry): string => readExtensions.find((each) => each !== '') ?? '';

function renameFix(vars: VarsEntry, meant: string, project: Project): Fix[] {
  const { folder, entry, extension, readExtensions } = vars;
  if (varsEntry(project, folder, meant, readExtensions)) return [];
  const to = meant + (hasReadExtension(vars) ? extension : usualExtension(vars));
  const rename = { from: join(folder, entry), to: join(folder, to) };
  return [{ title: `Rename to ${to}`, safe: false, edits: [], rename }];
}

function whyUnread(vars: VarsEntry, path: string, project: Project): Verdict {
  const { base, kind, entry, name, extension } = vars;
  const inventories = inventoriesUsing(project, base);
  const exists = (each: string): boolean =>
    inventories.some(({ inventory }) => inventory[`${kind}s`].has(each)) || isKnown(project, `${kind}s`, each);
  const installerGroups =
    kind === 'group' ? installersOfFile(project, path).flatMap(({ groups }) => Object.keys(groups)) : [];
  const isNamedWell = exists(name) || installerGroups.includes(name);
  const passedOver = isNamedWell ? whyPassedOver(vars, project) : undefined;
  if (isNamedWell && !passedOver) return undefined;
  // A host's own name may end in what looks like an extension. This comes last, since a miss opens every playbook.
  if (extension && exists(entry)) return undefined;
  return passedOver ?? explainUnknownName(vars, inventories, installerGroups, project);
}

/** Why Ansible does not read a file that is named after a real group or host, if it does not. */
function whyPassedOver(vars: VarsEntry, project: Project): Explanation | undefined {
  const { folder, entry, name, below, readExtensions } = vars;
  const fileName = basename(below ?? entry);
  const isYaml = YAML_EXTENSIONS.includes(extname(fileName));
  if (isYaml && !readExtensions.includes(extname(fileName)) && fileName !== name) {
    return {
      message: `"yaml_valid_extensions" does not list ${quote(extname(fileName))}, so Ansible never opens ${quote(fileName)}. Add it there, or rename the file.`,
      fixes: below === undefined ? renameFix(vars, name, project) : [],
    };
  }
  if (!hasReadExtension(vars)) {
    return {
      message: `Ansible reads only YAML and JSON here, so it never opens ${quote(entry)}. Write it as ${name}${usualExtension(vars)}.`,
      fixes: renameFix(vars, name, project),
    };
  }
  const first = varsEntry(project, folder, name, readExtensions);
  if (!first || first.name === entry) return undefined;
  const shown = first.isDirectory ? `${first.name}/` : first.name;
  return {
    message: `Ansible reads ${quote(shown)} for ${quote(name)} and stops there, so it never opens ${quote(entry)}. Merge the two.`,
  };
}

function explainUnknownName(
  vars: VarsEntry,
  inventories: readonly LoadedInventory[],
  installerGroups: readonly string[],
  project: Project,
): Verdict {
  const { kind, name } = vars;
  const valid = validGroupName(name);
  const isRenamed = ({ settings, inventory }: LoadedInventory): boolean =>
    settings.makesGroupNamesValid && inventory.groups.has(valid);
  if (kind === 'group' && inventories.some(isRenamed)) {
    return {
      message: `"force_valid_group_names" changes the group ${quote(name)} to ${quote(valid)}, so Ansible never reads this file. Give it that name.`,
      fixes: renameFix(vars, valid, project),
    };
  }

  if (hidesHosts(project)) return undefined;

  const members = inventories.flatMap(({ inventory }) => membersLike(inventory[`${kind}s`], name));
  const others = inventories.length === 0 ? membersForPlaybooks(vars, project) : [];
  let meant = nearMiss(name, [...members, ...others, ...installerGroups]);
  if (kind === 'host') meant ??= hostCalled(project, name, inventories);

  // With no inventory in sight, there is nothing that the name could be missing from.
  if (meant === undefined || isCommentedOut(name, inventories)) return inventories.length > 0 ? 'unmatched' : undefined;
  return {
    message: `No ${kind} is named ${quote(name)}, so Ansible never reads this file. Did you mean ${quote(meant)}?`,
    fixes: renameFix(vars, meant, project),
  };
}

/** The near names of the inventories that several folders of playbooks share, where the file lies in one of those. */
function membersForPlaybooks({ base, kind, name }: VarsEntry, project: Project): string[] {
  if (!isPlaybookFolder(project, base)) return [];
  const isShared = ({ source: { path } }: Definition): boolean =>
    isInventoryPath(project, path) && nearestPlaybookFolders(project, dirname(path)).includes(base);
  const names = project.names(`${kind}s`);
  return names.near(name).filter((each) => names.definitionsOf(each).some(isShared));
}

const wordsInComments = cached(({ source }: InventoryFile) => {
  const comments = source.text.match(/^[ \t]*[#;].*/gm) ?? [];
  return new Set(comments.flatMap((comment) => comment.split(/[^\w.-]+/)));
});

function isCommentedOut(name: string, inventories: readonly LoadedInventory[]): boolean {
  return inventories.some(({ inventory }) => inventory.files.some((file) => wordsInComments(file).has(name)));
}

const playbooksNamingVars: Query<readonly Source[]> = defineQuery({
  compute: (project) => sourcesOfKind(project, 'ansible').filter(({ text }) => text.includes('_vars/')),
  same: sameItems,
});

/** A playbook may load the file by its path, with `vars_files` or `include_vars`. */
const isNamedByPlaybook = ({ kind, entry }: VarsPath, project: Project): boolean =>
  project.ask(playbooksNamingVars).some(({ text }) => text.includes(`${kind}_vars/${entry}`));

/** Such an entry is there to be copied for each new group or host, and is not meant to be read. */
const isFormToCopy = ({ entry }: VarsPath): boolean => /^_?(?:example|sample|template)(?:\.\w+)?$/.test(entry);

const verdictOn: Query<Verdict> = defineQuery({
  compute(project, path) {
    const parts = varsPathOf(path);
    if (!parts || hasSampleEnding(path)) return undefined;
    const settings = varsSettingsIn(project, parts.base);
    // Another plugin may read files by any name. Where Ansible reads none at all, ansible.cfg has the finding.
    if (settings.otherVarsPlugins.length > 0 || settings.varsExtensions.length === 0) return undefined;
    const verdict = whyUnread(entryOf(parts, settings), path, project);
    if (verdict === 'unmatched' && isFormToCopy(parts)) return undefined;
    return verdict && !isNamedByPlaybook(parts, project) ? verdict : undefined;
  },
  same: sameJson,
});

function varsFolderOf(path: string): string {
  const parts = varsPathOf(path);
  return parts ? `${parts.base}/${parts.kind}_vars` : '';
}

const pathsByVarsFolder: Query<ReadonlyMap<string, readonly string[]>> = defineQuery({
  compute: (project) => groupBy(project.paths().filter(isVarsPath), varsFolderOf),
});

/** One file for each name in a `group_vars` or `host_vars` that matches nothing. */
const unmatchedIn: Query<readonly string[]> = defineQuery({
  compute(project, folder) {
    const paths = project.ask(pathsByVarsFolder).get(folder) ?? [];
    const unmatched = paths.filter(
      (path) => project.documents(path).length > 0 && project.ask(verdictOn, path) === 'unmatched',
    );
    return uniqueBy(unmatched, (path) => ownerOf(path)?.name);
  },
  same: sameItems,
});

/** The first such file of a folder speaks for all of them. */
function unmatchedHint(path: string, project: Project): Explanation | undefined {
  const paths = project.ask(unmatchedIn, varsFolderOf(path));
  const owner = ownerOf(path);
  if (paths[0] !== path || !owner) return undefined;
  const names = paths.map((each) => quote(ownerOf(each)?.name ?? ''));
  const message =
    names.length === 1
      ? `No inventory here has a ${owner.kind} ${quote(owner.name)}. This file is read only if one gets it at run time.`
      : `No inventory here has the ${owner.kind}s ${series(names, 'and', 5)}. Their files are read only if one gets them at run time.`;
  return { severity: 'hint', message };
}

export const unreadVarsFile: Rule<HoldsVariables> = defineRule({
  id: 'inventory/vars-file-not-read',
  severity: 'warning',
  reason:
    'A vars file must have the exact name of a group or host, and of `NAME`, `NAME.yml`, `NAME.yaml` and `NAME.json` only the first is read. A name that is near no known one may appear at run time, so its folder gets one hint. Beside a dynamic inventory no name is called unknown.',
  bad: '[workers]\nexec1\n#- group_vars/worker.yml\nsite: dmz\n',
  good: '[workers]\nexec1\n#- group_vars/workers.yml\nsite: dmz\n',
  *check({ source }, project) {
    const verdict = project.ask(verdictOn, source.path);
    const explanation = verdict === 'unmatched' ? unmatchedHint(source.path, project) : verdict;
    if (explanation) yield { ...explanation, at: firstContentLine(source.text) };
  },
});
