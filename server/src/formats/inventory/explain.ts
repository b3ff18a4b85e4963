import { relative } from 'pathe';
import { code, groupBy, series, type Note, type Place, type Project } from '../../core';
import { contains, lineStart, span } from '../../syntax';
import { hostsOf, type Group, type Host } from './build';
import type { Assignment, HoldsVariables, InventoryFile } from './model';
import { profilesOfFile, withImpliedGroups } from './installers';
import { sitesOfFile } from './sites';
import { shownValue } from './values';
import { chainOf, layering, rankedGroups, winners, type Layer, type LoadedInventory } from './variables';

type Chain = ReturnType<typeof chainOf>;

const MOST_SHOWN = 6;
const MOST_CHARACTERS = 200;

const names = (members: readonly { name: string }[]): string =>
  series(
    members.map(({ name }) => code(name)),
    'and',
    MOST_SHOWN,
  );
const ownerOf = ({ owner }: Layer): string => `${'children' in owner ? 'group' : 'host'} ${owner.name}`;

function placeText({ source, at }: Place, from: string): string {
  return `${relative(from, source.path)}:${source.text.slice(0, at.start).split('\n').length}`;
}

/** Each variable of a host, with the values that it overrode. */
export function explainHost(site: LoadedInventory, host: Host, from: string): string[] {
  const layers = layering(site).ofHost(host);
  return [...winners(site, layers)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, winner]) => [
      `${name} = ${shownValue(winner)}`,
      ...chainOf(layers, name)
        .toReversed()
        .map(({ layer, assignment }, index) => {
          const where = `${placeText(assignment, from)} (${ownerOf(layer)})`;
          return index === 0
            ? `  from ${where}`
            : `  ${site.mergesMappings && winner.value.type === 'map' ? 'merged over' : 'overrides'} ${shownValue(assignment)} from ${where}`;
        }),
    ]);
}

function chainText(
  members: readonly { name: string }[],
  chain: Chain,
  { project, mergesMappings }: LoadedInventory,
): string {
  const lines = chain.toReversed().map(({ layer, assignment }, index) => {
    const value = shownValue(assignment);
    const verb = mergesMappings && assignment.value.type === 'map' ? 'is merged over ' : 'overrides ';
    return `- ${index > 0 ? verb : ''}${code(value.length > MOST_CHARACTERS ? `${value.slice(0, MOST_CHARACTERS)}…` : value)} from ${code(placeText(assignment, project.root))}, ${code(ownerOf(layer))}`;
  });
  return `For ${names(members)}:\n${lines.join('\n')}`;
}

/** The values that `name` ends up with, for the hosts that `concerning` applies to, or else for its group. */
function outcomes(site: LoadedInventory, name: string, concerning: Assignment): string[] {
  const { ofHost, ofGroups } = layering(site);
  const applies = (layers: readonly Layer[]): boolean =>
    layers.some(({ assignments }) => assignments.includes(concerning));
  const concerned = <T extends Host | Group>(
    members: Iterable<T>,
    layersOf: (member: T) => readonly Layer[],
  ): { name: string; chain: Chain }[] =>
    [...members].flatMap((member) => {
      const layers = layersOf(member);
      const chain = applies(layers) ? chainOf(layers, name) : [];
      return chain.length > 0 ? [{ name: member.name, chain }] : [];
    });
  const hosts = concerned(site.inventory.hosts.values(), ofHost);
  const members = hosts.length > 0 ? hosts : concerned(site.inventory.groups.values(), (group) => ofGroups([group]));
  const alike = [
    ...groupBy(members, ({ chain }) =>
      chain.map(({ assignment }) => `${assignment.source.path}:${assignment.at.start}`).join(),
    ).values(),
  ];
  const more = alike.length > MOST_SHOWN ? [`And ${alike.length - MOST_SHOWN} more.`] : [];
  return [...alike.slice(0, MOST_SHOWN).map((each) => chainText(each, each[0]?.chain ?? [], site)), ...more];
}

/** A name that is being set, or that a template in a value reads. */
export function variableNote(
  { source, assignments }: HoldsVariables,
  offset: number,
  project: Project,
): Note | undefined {
  const set = assignments.find(({ at }) => contains(at, offset));
  const holder = set ?? assignments.find(({ value }) => value.node && contains(value.node, offset));
  const before = source.text.slice(lineStart(source.text, offset), offset);
  const head = /\{[{%](?:(?![}%]\}).)*?(?<![\w.])(\w*)$/.exec(before)?.[1];
  const at =
    set?.at ??
    (head === undefined
      ? undefined
      : span(offset - head.length, offset + (/^\w*/.exec(source.text.slice(offset, offset + 200))?.[0].length ?? 0)));
  if (!holder || !at) return undefined;
  const name = set?.name ?? source.text.slice(at.start, at.end);
  const parts = sitesOfFile(project, source.path).flatMap((site) => outcomes(withImpliedGroups(site), name, holder));
  return parts.length > 0 ? { at, markdown: parts.join('\n\n') } : undefined;
}

function hostText(site: LoadedInventory, host: Host): string {
  const variables = winners(site, layering(site).ofHost(host));
  const [address, port] = ['host', 'port'].map(
    (name) => variables.get(`ansible_${name}`) ?? variables.get(`ansible_ssh_${name}`),
  );
  const text = (assignment: Assignment): string => code(shownValue(assignment).replace(/^"|"$/g, ''));
  const reached = `${address ? `Address ${text(address)}` : 'Reached by its name'}${port ? `, port ${text(port)}` : ''}.`;
  return `Host **${code(host.name)}**\n\n${reached}\n\nGroups, the strongest first: ${names([...rankedGroups(site.inventory, host.groups).reverse(), { name: 'all' }])}.`;
}

/** A host, a range or a group. */
export function memberNote({ source, steps }: InventoryFile, offset: number, project: Project): Note | undefined {
  const step = steps.find((each) => 'at' in each && contains(each.at, offset));
  const [site] = sitesOfFile(project, source.path);
  if (!site || !step || !('at' in step)) return undefined;
  const { at } = step;
  if (step.type !== 'hosts') {
    const hosts = hostsOf(site.inventory.groups.get(step.name));
    const [profile] = profilesOfFile(project, source.path);
    const meaning = new Map(Object.entries(profile?.groups ?? {})).get(step.name);
    const members =
      hosts.length > 0
        ? `${hosts.length === 1 ? 'Its host' : `Its ${hosts.length} hosts`}: ${names(hosts)}.`
        : 'It has no hosts.';
    // In YAML the schema has the meaning.
    const isIni = source.text.charAt(at.end) !== ':' || source.text.charAt(at.start - 1) === '[';
    return { at, markdown: [`Group **${code(step.name)}**`, isIni && meaning, members].filter(Boolean).join('\n\n') };
  }
  const host = step.names.length === 1 ? site.inventory.hosts.get(step.names[0] ?? '') : undefined;
  if (host) return { at, markdown: hostText(site, host) };
  const shown =
    step.names.length > 12
      ? [...step.names.slice(0, 8).map(code), '…', ...step.names.slice(-2).map(code)]
      : step.names.map(code);
  return {
    at,
    markdown: `${code(step.pattern)} gives ${step.names.length} hosts${shown.length > 0 ? `: ${shown.join(', ')}` : '.'}`,
  };
}
