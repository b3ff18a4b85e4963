import type { Graph } from '../protocol';
import { sortedByName } from './drawing/lists';
import { linkKey, whatIf } from './what-if';

/** What an outage does to a node. A link can only be `off`. */
export type Fate = 'off' | 'cut' | 'blocked' | 'risk';

/** By the key of a node or a link. Those that the outage leaves alone have no entry. */
export type Fates = ReadonlyMap<string, Fate>;

/** One list of an outage's report, such as the nodes that are cut off. */
export interface OutageSection {
  readonly title: string;
  readonly fate: Fate | undefined;
  /** An instance group has no key. */
  readonly entries: readonly { readonly name: string; readonly key?: string }[];
}

export interface OutageReport {
  readonly fates: Fates;
  /** The totals, in a line. It is empty while nothing is off. */
  readonly summary: string;
  /** Only those that have entries. */
  readonly sections: readonly OutageSection[];
}

/** All that follows when some nodes and links, given by their keys, are switched off. */
export function reportOutage(graph: Graph, off: ReadonlySet<string>): OutageReport {
  const nodes = graph.nodes.filter(({ key }) => off.has(key));
  const links = [...graph.links, ...graph.uncertainLinks].filter((link) => off.has(linkKey(link)));
  if (nodes.length + links.length === 0) return { fates: new Map(), summary: '', sections: [] };

  const loss = whatIf(graph, { nodes: nodes.map(({ key }) => key), links: links.map(linkKey) });
  const names = new Map(graph.nodes.map(({ key, name }) => [key, name]));
  const nameOf = (key: string): string => names.get(key) ?? key;
  const entriesOf = (keys: readonly string[]): OutageSection['entries'] =>
    sortedByName(keys, nameOf).map((key) => ({ key, name: nameOf(key) }));
  const offEntries = [
    ...entriesOf(nodes.map(({ key }) => key)),
    ...links.map((link) => ({ key: linkKey(link), name: `${nameOf(link.fromKey)} → ${nameOf(link.toKey)}` })),
  ];
  const all: OutageSection[] = [
    { title: 'Switched off', fate: 'off', entries: offEntries },
    { title: 'Instance groups with no capacity', fate: undefined, entries: loss.starved.map((name) => ({ name })) },
    { title: 'Cut off', fate: 'cut', entries: entriesOf(loss.cutOff) },
    { title: 'Jobs blocked by a firewall rule', fate: 'blocked', entries: entriesOf(loss.blocked) },
    { title: 'At risk, with no way that is confirmed', fate: 'risk', entries: entriesOf(loss.atRisk) },
  ];
  const sections = all.filter(({ entries }) => entries.length > 0);
  const totals = [`Switched off: ${offEntries.length}.`, `Cut off: ${loss.cutOff.length} of ${graph.nodes.length}.`];
  if (loss.blocked.length > 0) totals.push(`Jobs blocked: ${loss.blocked.length}.`);
  if (loss.atRisk.length > 0) totals.push(`At risk: ${loss.atRisk.length}.`);
  return { fates: fatesOf(sections), summary: totals.join(' '), sections };
}

function fatesOf(sections: readonly OutageSection[]): Fates {
  const fates = new Map<string, Fate>();
  for (const { fate, entries } of sections) {
    for (const { key } of entries) {
      if (fate && key !== undefined) fates.set(key, fate);
    }
  }
  return fates;
}
