import { basename, dirname, extname } from 'pathe';
import { isIpAddress, yamlOf, type Project, type Source } from '../../core';
import { child, pairsOf, parseYaml, textOf, type Node } from '../../syntax';
import { extensionOf, isOpaque, looksLikeYaml, YAML_EXTENSIONS } from './read';

const IN_ROLE =
  /\/roles\/(?:.+\/)?(?:tasks|handlers|defaults|vars|meta|files|templates)\/|\/(?:tasks|handlers|defaults|templates)\/[^/]*$/;
const VARS_PATH = /^(.*)\/(group_vars|host_vars)\/([^/]+)(\/.*)?$/;
const GROUP_KEYS = ['hosts', 'children', 'vars'];

/** The parts of a vars file's path. */
export interface VarsPath {
  /** The folder that holds `group_vars` or `host_vars`. */
  readonly base: string;
  readonly kind: 'group' | 'host';
  /** The file or folder that is named after the group or host. */
  readonly entry: string;
  readonly below: string | undefined;
}

export function varsPathOf(path: string): VarsPath | undefined {
  const [, base, folder, entry = '', below] = VARS_PATH.exec(path) ?? [];
  return base === undefined ? undefined : { base, kind: folder === 'group_vars' ? 'group' : 'host', entry, below };
}

/** The group or host that a vars file is named after. */
export function ownerOf(path: string): { kind: 'group' | 'host'; name: string } | undefined {
  const { kind, entry = '', below } = varsPathOf(path) ?? {};
  return kind && { kind, name: below ? entry : entry.replace(/\.(?:ya?ml|json)$/, '') };
}

export function isVarsPath(path: string): boolean {
  const isTemplate = /\/templates\/(?:.*\/)?(?:group|host)_vars\/|\.j2$/.test(path);
  return VARS_PATH.test(path) && !isTemplate && !/^\.|~$|\.(?:md|rst|txt|bak|orig)$/.test(basename(path));
}

export const hasInventoryName = (path: string): boolean =>
  /\/(?:hosts|inventory)[^/]*$|\/(?:inventory|inventories|hosts)\//i.test(path);

export const hasInventoryExtension = (path: string): boolean =>
  [...YAML_EXTENSIONS, '.ini'].includes(extensionOf(path));

export function isInventory(file: Source, project: Project): boolean {
  const path = file.path.slice(project.root.length);
  const { text } = file;
  const named = hasInventoryName(path);
  if (IN_ROLE.test(path) || basename(path).startsWith('.')) return false;
  if (named && extname(path) === '.toml') return true;
  if (!hasInventoryExtension(path)) return false;
  if (isOpaque(file))
    return (
      named ||
      (extname(path) !== '' && /^plugin:\s*["']?(?:\w+\.\w+\.\w+|aws_ec2|azure_rm|gcp_compute|constructed)/m.test(text))
    );
  const isBesideVars = (): boolean =>
    project.list(dirname(file.path))?.some(({ name }) => name === 'group_vars') ?? false;
  if (!looksLikeYaml(file)) return isIniInventory(text, () => named || isBesideVars());
  if (
    !/\b(?:hosts?|children)["']?\s*:/.test(text) ||
    (!named && !/ansible_|\ball["']?\s*:/.test(text) && !isBesideVars())
  )
    return false;
  // Tabs hide the structure, and are a fault worth reporting.
  const yaml = /^\t/m.test(text) ? parseYaml(text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length))) : yamlOf(file);
  return isYamlInventory(yaml.documents[0]?.root, text, named, isBesideVars);
}

function isIniInventory(text: string, isNamed: () => boolean): boolean {
  // The start says enough, and a large inventory is asked about on every edit.
  const lines = (text.slice(0, 100_000).match(/^[ \t]*[^\s#;].*/gm) ?? []).map((line) => line.trim());
  if (lines.some((line) => line.startsWith('{%')) || /^(?:-\s|\[\s*(?:$|["{[]))/.test(lines[0] ?? '')) return false;
  const isHeader = (line: string): boolean => /^\[[^\]=]*\]\s*(?:[#;].*)?$/.test(line);
  const isHostLine = (line: string): boolean => /^[\p{L}\p{N}_.:[\]<>-]+(?:\s+\w+=.*|\s*[#;].*)?$/u.test(line);
  const others = lines.filter((line) => !isHeader(line));
  if (
    others.length === lines.length &&
    others.every((line) => isIpAddress(line.split(/\s/)[0] ?? '') && !line.includes('='))
  )
    return false;
  const isMostly = (test: (line: string) => boolean): boolean => others.filter(test).length * 2 >= others.length;
  const isTelling =
    /^[ \t]*(?:\[[^\s:\]]+:(?:children|vars)\]|[^\s#;=]+[ \t]+(?:[^#\n]*[ \t])?ansible_\w+[ \t]*=)/m.test(text);
  if (isTelling) return isMostly((line) => isHostLine(line) || /^\w+\s*[=:]/.test(line) || /\sansible_\w+/.test(line));
  return others.length < lines.length && isMostly(isHostLine) && isNamed();
}

function isYamlInventory(root: Node | undefined, text: string, named: boolean, isBesideVars: () => boolean): boolean {
  if (root?.kind !== 'mapping' || (child(root, 'apiVersion') && child(root, 'kind'))) return false;
  const holdsMembers = (group: Node | undefined): boolean => Boolean(child(group, 'hosts') ?? child(group, 'children'));
  if (holdsMembers(child(root, 'all')) || /^all:\s*\n\s+(?:hosts|children):/m.test(text)) return true;
  const setsConnection = (group: Node): boolean =>
    [child(group, 'vars'), ...pairsOf(child(group, 'hosts')).map(({ value }) => value)].some((variables) =>
      pairsOf(variables).some(({ key }) => textOf(key)?.startsWith('ansible_')),
    ) || pairsOf(child(group, 'children')).some(({ value }) => setsConnection(value));
  const values = root.pairs.map(({ value }) => value);
  const isGroup = (node: Node): boolean => textOf(node) === '' || GROUP_KEYS.some((key) => child(node, key));
  // Settings files have a `hosts` key too, but among values that are no groups.
  const isMostlyGroups = values.filter(isGroup).length * 2 >= values.length;
  if (values.some(holdsMembers) && values.some(setsConnection) && (isMostlyGroups || named)) return true;
  if (!isMostlyGroups || !values.some(holdsMembers)) return false;
  const hasOnlyGroupKeys = (node: Node): boolean =>
    pairsOf(node).every(({ key }) => GROUP_KEYS.includes(textOf(key) ?? ''));
  return named || (values.some((value) => holdsMembers(value) && hasOnlyGroupKeys(value)) && isBesideVars());
}
