import { extname } from 'pathe';
import { fileNameOf, folderOf, isIpAddress, isTemplateName, yamlOf, type Project, type Source } from '../../core';
import { child, itemsOf, pairsOf, parseYaml, textOf, type Node } from '../../syntax';
import { extensionOf, firstLineOf, looksLikeYaml, YAML_EXTENSIONS } from './file-types';
import { isInventoryTemplate, isOpaque } from './opaque';

const IN_ROLE =
  /\/roles\/(?:.+\/)?(?:tasks|handlers|defaults|vars|meta|files|templates)\/|\/(?:tasks|handlers|defaults|templates)\/[^/]*$/;
const GROUP_KEYS = ['hosts', 'children', 'vars'];
const KNOWN_PLUGIN = /^plugin:\s*["']?(?:\w+\.\w+\.\w+|aws_ec2|azure_rm|gcp_compute|constructed)/m;

/** Whether the file, or a folder on its path, is named as an inventory is. */
export const hasInventoryName = (path: string): boolean =>
  /\/(?:hosts|inventory)[^/]*$|\/(?:inventory|inventories|hosts)\//i.test(path);

const hasInventoryExtension = (path: string): boolean =>
  [...YAML_EXTENSIONS, '.ini'].includes(extensionOf(path).toLowerCase());

/** These may lie in an inventory folder, but nobody means them as inventories. */
const PROJECT_FILE = /^(?:README|LICENSE|Makefile|Dockerfile|Vagrantfile|kustomization\.)/;

/** The machine's own list of names, and the one-line stub that `ansible-galaxy` puts in every new role. */
const NOT_WORTH_LISTING = /\/etc\/hosts$|\/roles\/.+\/tests\/inventory$/;

/** A file with such a name is listed as not read unless it is recognised, so only its own name and its folder's count. */
export function isLikelyInventoryName(path: string): boolean {
  const name = fileNameOf(path);
  if (name.startsWith('.') || PROJECT_FILE.test(name)) return false;
  if (IN_ROLE.test(path) || NOT_WORTH_LISTING.test(path)) return false;
  return hasInventoryName(`/${fileNameOf(folderOf(path))}/${name}`) && hasInventoryExtension(path);
}

export function isInventory(file: Source, project: Project): boolean {
  const path = file.path.slice(project.root.length);
  if (fileNameOf(path).startsWith('.')) return false;

  const isNamed = hasInventoryName(path);
  if (isTemplateName(path)) {
    const renderedPath = path.slice(0, -extname(path).length);
    return isNamed && hasInventoryExtension(renderedPath) && hasInventoryLines(file.text);
  }
  if (IN_ROLE.test(path)) return false;
  if (isNamed && extname(path) === '.toml') return true;
  if (!hasInventoryExtension(path)) return false;
  if (isOpaque(file)) return isNamed || (extname(path) !== '' && KNOWN_PLUGIN.test(file.text));
  if (isNamed && isInventoryTemplate(file)) return hasInventoryLines(file.text);

  const hints: NameHints = {
    isNamed,
    isInInventories: fileNameOf(folderOf(path)) === 'inventories',
    isBesideVars: () => project.list(folderOf(file.path))?.some(({ name }) => name === 'group_vars') ?? false,
  };
  return looksLikeYaml(file) ? isYamlInventory(file, hints) : isIniInventory(file.text, hints);
}

/** What a file's place says of it. The folder is listed only where the content leaves a doubt. */
interface NameHints {
  readonly isNamed: boolean;
  readonly isInInventories: boolean;
  readonly isBesideVars: () => boolean;
}

/** A template has no structure to judge. These lines tell that of an inventory from that of `/etc/hosts`. */
const hasInventoryLines = (text: string): boolean =>
  /^[ \t]*\[[^\]=\n]+\][ \t]*\r?$|^[ \t]+(?:hosts|children):[ \t]*\r?$|\sansible_(?:host|user|connection)[=:]/m.test(
    text,
  );

const isHeader = (line: string): boolean => /^\[[^\]=]*\]\s*(?:[#;].*)?$/.test(line);
const isHostLine = (line: string): boolean => /^[\p{L}\p{N}_.:[\]<>-]+(?:\s+\w+=.*|\s*[#;].*)?$/u.test(line);
const isVariableLine = (line: string): boolean => /^\w+\s*[=:]/.test(line) || /\sansible_\w+/.test(line);
const isEtcHostsLine = (line: string): boolean => isIpAddress(line.split(/\s/)[0] ?? '') && !line.includes('=');

/** A `:children` or `:vars` header, or a host with an `ansible_` variable. No other kind of INI file has these. */
const INVENTORY_ONLY_LINE =
  /^[ \t]*(?:\[[^\s:\]]+:(?:children|vars)\]|[^\s#;=]+[ \t]+(?:[^#\n]*[ \t])?ansible_\w+[ \t]*=)/m;

function isIniInventory(text: string, { isNamed, isInInventories, isBesideVars }: NameHints): boolean {
  // The start says enough, and a large inventory is asked about on every edit.
  const lines = (text.slice(0, 100_000).match(/^[ \t]*[^\s#;].*/gm) ?? []).map((line) => line.trim());
  const hasJinjaStatements = lines.some((line) => line.startsWith('{%'));
  const isYamlOrJsonList = /^(?:-\s|\[\s*(?:$|["{[]))/.test(lines[0] ?? '');
  if (hasJinjaStatements || isYamlOrJsonList) return false;

  const body = lines.filter((line) => !isHeader(line));
  const hasHeaders = body.length < lines.length;
  if (!hasHeaders && body.every(isEtcHostsLine)) return false;

  const isMostly = (test: (line: string) => boolean): boolean => body.filter(test).length * 2 >= body.length;
  if (INVENTORY_ONLY_LINE.test(text)) return isMostly((line) => isHostLine(line) || isVariableLine(line));
  // A bare list of names could be for any program, so it needs both signs.
  if (!hasHeaders) return isNamed && body.every(isHostLine) && (isBesideVars() || isInInventories);
  return isMostly(isHostLine) && (isNamed || isBesideVars());
}

function isYamlInventory(file: Source, { isNamed, isBesideVars }: NameHints): boolean {
  const { text } = file;
  // These two tests spare most YAML files a parse.
  if (!/\b(?:hosts?|children)["']?\s*:/.test(text)) return false;
  if (!isNamed && !/ansible_|\ball["']?\s*:/.test(text) && !isBesideVars()) return false;

  const root = rootWithoutTabs(file);
  const isKubernetesObject = child(root, 'apiVersion') !== undefined && child(root, 'kind') !== undefined;
  if (root?.kind !== 'mapping' || isKubernetesObject) return false;
  if (holdsMembers(child(root, 'all')) || /^all:\s*\n\s+(?:hosts|children):/m.test(text)) return true;

  const values = root.pairs.map(({ value }) => value);
  if (!values.some(holdsMembers)) return false;
  // Settings files have a `hosts` key too, but among values that are no groups.
  const isMostlyGroups = values.filter(isGroup).length * 2 >= values.length;
  if (values.some(setsConnection) && (isMostlyGroups || isNamed)) return true;
  if (!isMostlyGroups) return false;
  return isNamed || (values.some((value) => holdsMembers(value) && hasOnlyGroupKeys(value)) && isBesideVars());
}

/** Tabs hide the structure, and the file must still be recognised for them to be reported. */
function rootWithoutTabs(file: Source): Node | undefined {
  if (!/^\t/m.test(file.text)) return yamlOf(file).documents[0]?.root;
  const withSpaces = file.text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
  return parseYaml(withSpaces).documents[0]?.root;
}

const holdsMembers = (group: Node | undefined): boolean => Boolean(child(group, 'hosts') ?? child(group, 'children'));

const isGroup = (node: Node): boolean => textOf(node) === '' || GROUP_KEYS.some((key) => child(node, key));

const hasOnlyGroupKeys = (node: Node): boolean =>
  pairsOf(node).every(({ key }) => GROUP_KEYS.includes(textOf(key) ?? ''));

const hasAnsibleVariable = (variables: Node | undefined): boolean =>
  pairsOf(variables).some(({ key }) => textOf(key)?.startsWith('ansible_'));

function setsConnection(group: Node): boolean {
  return (
    hasAnsibleVariable(child(group, 'vars')) ||
    pairsOf(child(group, 'hosts')).some(({ value }) => hasAnsibleVariable(value)) ||
    pairsOf(child(group, 'children')).some(({ value }) => setsConnection(value))
  );
}

/** Whether a file is sound data or settings of another kind, and no inventory that went wrong. */
export function isOtherData(file: Source): boolean {
  const { text } = file;
  // A new role has this stub, also outside a `roles` folder. There is nothing in it to check.
  if (text.trim() === 'localhost') return true;
  if (/^[ \t{-]*["']?(?:hosts?|children)["']?[ \t]*:|^[^\s#;=]+[ \t]+ansible_\w+=/m.test(text)) return false;
  const documents = yamlOf(file).documents;
  const root = documents[0]?.root;
  const isSound = documents.every(({ problems }) => problems.length === 0);
  if (isSound && root && root.kind !== 'scalar' && !/^\[\w/.test(firstLineOf(file))) return !listsNames(root);

  const body = (text.slice(0, 100_000).match(/^[^\s#;].*/gm) ?? []).filter((line) => !isHeader(line));
  return body.length > 0 && body.every((line) => /^[\w.-]+[ \t]*=/.test(line));
}

/** A list of names, alone or under the names of groups, is how many people guess that an inventory is written. */
function listsNames(root: Node): boolean {
  const isNameList = (node: Node): boolean =>
    itemsOf(node).length > 0 && itemsOf(node).every((item) => /^[\w.:[\]-]+$/.test(textOf(item) ?? ''));
  return isNameList(root) || (pairsOf(root).length > 0 && pairsOf(root).every(({ value }) => isNameList(value)));
}
