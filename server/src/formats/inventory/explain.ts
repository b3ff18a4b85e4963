import { relative } from 'pathe';
import { code, groupBy, series, type Note, type Place, type Project, type Source } from '../../core';
import { contains, lineStart, span, type Span } from '../../syntax';
import { hostsOf, type Host } from './build';
import { installersOfFile, withImpliedGroups } from './installers';
import { inventoriesOfFile } from './inventories';
import type { Assignment, HoldsVariables, HostsStep, InventoryFile } from './model';
import { shownValue } from './values';
import { chainOf, layering, rankedGroups, winners, type Layer, type LoadedInventory, type Setting } from './variables';

const MOST_SHOWN = 6;
const MOST_CHARACTERS = 200;

interface Named {
  readonly name: string;
}

/** A host or a group, with every setting of one variable that applies to it, weakest first. */
interface MemberChain extends Named {
  readonly chain: readonly Setting[];
}

function namesText(members: readonly Named[]): string {
  const names = members.map(({ name }) => code(name));
  return series(names, 'and', MOST_SHOWN);
}

const ownerText = ({ owner }: Layer): string => `${'children' in owner ? 'group' : 'host'} ${owner.name}`;

function placeText({ source, at }: Place, from: string): string {
  const line = source.text.slice(0, at.start).split('\n').length;
  return `${relative(from, source.path)}:${line}`;
}

/** Each variable of a host, with the values that it overrode. Paths are relative to `from`. */
export function explainHost(loaded: LoadedInventory, host: Host, from: string): string[] {
  const layers = layering(loaded).ofHost(host);
  const variables = [...winners(loaded, layers)].sort(([a], [b]) => (a < b ? -1 : 1));
  return variables.flatMap(([name, winner]) => {
    const verb = loaded.settings.mergesMappings && winner.value.type === 'map' ? 'merged over' : 'overrides';
    const strongestFirst = chainOf(layers, name).toReversed();
    const origins = strongestFirst.map(({ layer, assignment }, index) => {
      const where = `${placeText(assignment, from)} (${ownerText(layer)})`;
      return index === 0 ? `  from ${where}` : `  ${verb} ${shownValue(assignment)} from ${where}`;
    });
    return [`${name} = ${shownValue(winner)}`, ...origins];
  });
}

const shortened = (text: string): string =>
  text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;

/** The chain that these members share, as a Markdown list. */
function chainText(members: readonly MemberChain[], { project, settings }: LoadedInventory): string {
  const strongestFirst = members[0]?.chain.toReversed() ?? [];
  const lines = strongestFirst.map(({ layer, assignment }, index) => {
    const value = code(shortened(shownValue(assignment)));
    const setting = `${value} from ${code(placeText(assignment, project.root))}, ${code(ownerText(layer))}`;
    if (index === 0) return `- ${setting}`;
    const isMerged = settings.mergesMappings && assignment.value.type === 'map';
    return isMerged ? `- is merged over ${setting}` : `- overrides ${setting}`;
  });
  return `For ${namesText(members)}:\n${lines.join('\n')}`;
}

/** The chains of `variable` for the hosts that `assignment` applies to, or for its groups if it reaches no host. */
function chainsFor(loaded: LoadedInventory, variable: string, assignment: Assignment): MemberChain[] {
  const { ofHost, ofGroups } = layering(loaded);
  const chainIfReached = ({ name }: Named, layers: readonly Layer[]): MemberChain[] => {
    if (!layers.some(({ assignments }) => assignments.includes(assignment))) return [];
    const chain = chainOf(layers, variable);
    return chain.length > 0 ? [{ name, chain }] : [];
  };
  const { hosts, groups } = loaded.inventory;
  const ofHosts = [...hosts.values()].flatMap((host) => chainIfReached(host, ofHost(host)));
  if (ofHosts.length > 0) return ofHosts;
  return [...groups.values()].flatMap((group) => chainIfReached(group, ofGroups([group])));
}

/** One paragraph for each distinct way in which a variable gets its value. */
function chainParagraphs(loaded: LoadedInventory, variable: string, assignment: Assignment): string[] {
  const placesOf = ({ chain }: MemberChain): string =>
    chain.map((setting) => `${setting.assignment.source.path}:${setting.assignment.at.start}`).join();
  const alike = [...groupBy(chainsFor(loaded, variable, assignment), placesOf).values()];
  const paragraphs = alike.slice(0, MOST_SHOWN).map((members) => chainText(members, loaded));
  if (alike.length > MOST_SHOWN) paragraphs.push(`And ${alike.length - MOST_SHOWN} more.`);
  return paragraphs;
}

/** The name at an offset inside a Jinja tag, unless it follows a dot. */
function nameInTagAt({ text }: Source, offset: number): Span | undefined {
  const before = text.slice(lineStart(text, offset), offset);
  const head = /\{[{%](?:(?![}%]\}).)*?(?<![\w.])(\w*)$/.exec(before)?.[1];
  if (head === undefined) return undefined;
  const tail = /^\w*/.exec(text.slice(offset, offset + 200))?.[0] ?? '';
  return span(offset - head.length, offset + tail.length);
}

/** The hover for a name that is being set, or that a template in a value reads. */
export function variableNote(
  { source, assignments }: HoldsVariables,
  offset: number,
  project: Project,
): Note | undefined {
  const beingSet = assignments.find(({ at }) => contains(at, offset));
  const holder = beingSet ?? assignments.find(({ value }) => value.node && contains(value.node, offset));
  const at = beingSet?.at ?? nameInTagAt(source, offset);
  if (!holder || !at) return undefined;

  const name = beingSet?.name ?? source.text.slice(at.start, at.end);
  const paragraphs = inventoriesOfFile(project, source.path).flatMap((loaded) =>
    chainParagraphs(withImpliedGroups(loaded), name, holder),
  );
  return paragraphs.length > 0 ? { at, markdown: paragraphs.join('\n\n') } : undefined;
}

/** The hover for a host, a range or a group. */
export function memberNote({ source, steps }: InventoryFile, offset: number, project: Project): Note | undefined {
  const step = steps
    .filter((each) => each.type !== 'variable' && each.type !== 'failure')
    .find(({ at }) => contains(at, offset));
  const [loaded] = inventoriesOfFile(project, source.path);
  if (!loaded || !step) return undefined;

  const { at } = step;
  if (step.type !== 'hosts') return { at, markdown: groupText(loaded, step.name, { source, at }) };
  const host = step.names.length === 1 ? loaded.inventory.hosts.get(step.names[0] ?? '') : undefined;
  return { at, markdown: host ? hostText(loaded, host) : rangeText(step) };
}

function groupText({ project, inventory }: LoadedInventory, name: string, { source, at }: Place): string {
  const paragraphs = [`Group **${code(name)}**`];
  const [installer] = installersOfFile(project, source.path);
  const meaning = new Map(Object.entries(installer?.groups ?? {})).get(name);
  // For a YAML key, the hover from the schema already gives the meaning.
  const isYamlKey = source.text.charAt(at.end) === ':' && source.text.charAt(at.start - 1) !== '[';
  if (meaning && !isYamlKey) paragraphs.push(meaning);
  paragraphs.push(membersText(hostsOf(inventory.groups.get(name))));
  return paragraphs.join('\n\n');
}

function membersText(hosts: readonly Host[]): string {
  if (hosts.length === 0) return 'It has no hosts.';
  if (hosts.length === 1) return `Its host: ${namesText(hosts)}.`;
  return `Its ${hosts.length} hosts: ${namesText(hosts)}.`;
}

function hostText(loaded: LoadedInventory, host: Host): string {
  const groups = [...rankedGroups(loaded.inventory, host.groups).reverse(), { name: 'all' }];
  return [
    `Host **${code(host.name)}**`,
    addressText(winners(loaded, layering(loaded).ofHost(host))),
    `Groups, the strongest first: ${namesText(groups)}.`,
  ].join('\n\n');
}

function addressText(variables: ReadonlyMap<string, Assignment>): string {
  const address = variables.get('ansible_host') ?? variables.get('ansible_ssh_host');
  const port = variables.get('ansible_port') ?? variables.get('ansible_ssh_port');
  const shown = (assignment: Assignment): string => code(shownValue(assignment).replace(/^"|"$/g, ''));
  const reached = address ? `Address ${shown(address)}` : 'Reached by its name';
  return port ? `${reached}, port ${shown(port)}.` : `${reached}.`;
}

function rangeText({ pattern, names }: HostsStep): string {
  if (names.length === 0) return `${code(pattern)} gives 0 hosts.`;
  const shown =
    names.length > 12 ? [...names.slice(0, 8).map(code), '…', ...names.slice(-2).map(code)] : names.map(code);
  return `${code(pattern)} gives ${names.length} hosts: ${shown.join(', ')}`;
}
