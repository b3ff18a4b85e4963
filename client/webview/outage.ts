import { linkKey, whatIf, type PictureEdge, type PictureNode } from '../../server/src/topology';
import type { Graph } from '../../server/src/protocol';

const MAX_NAMED = 6;

const isNode = (item: PictureNode | PictureEdge): item is PictureNode => 'key' in item;

const keysOf = (item: PictureNode | PictureEdge): readonly string[] =>
  isNode(item) ? item.members : item.members.flatMap((link) => ('toKey' in link ? [linkKey(link)] : []));

/** What the user has switched off, and what follows. */
export class Outage {
  private readonly off = new Set<string>();
  private cutOff = new Set<string>();

  toggle(item: PictureNode | PictureEdge): void {
    const isOff = this.stateOf(item) === 'off';
    for (const key of keysOf(item))
      if (isOff) this.off.delete(key);
      else this.off.add(key);
  }

  clear(): void {
    this.off.clear();
  }

  stateOf(item: PictureNode | PictureEdge): 'off' | 'cut' | undefined {
    const keys = keysOf(item);
    if (keys.length > 0 && keys.every((key) => this.off.has(key))) return 'off';
    return keys.some((key) => this.cutOff.has(key)) ? 'cut' : undefined;
  }

  /** Works out the loss, and says it in words. Empty while nothing is off. */
  assess(graph: Graph): string {
    const links = graph.links.filter((link) => this.off.has(linkKey(link)));
    const nodes = graph.nodes.filter(({ key }) => this.off.has(key));
    const {
      cutOff: unlinked,
      blocked,
      atRisk,
      starved,
    } = whatIf(graph, {
      nodes: nodes.map(({ key }) => key),
      links: links.map(linkKey),
    });
    const cutOff = [...unlinked, ...blocked];
    this.cutOff = new Set(cutOff);
    const list = (names: readonly string[]): string =>
      names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '');
    const off = [...nodes.map(({ name }) => name), ...links.map(({ from, to }) => `${from} → ${to}`)];
    const namesOf = (keys: readonly string[]): string[] =>
      graph.nodes.filter(({ key }) => keys.includes(key)).map(({ name }) => name);
    if (off.length === 0) return '';
    const certain =
      cutOff.length > 0
        ? `cut off ${cutOff.length === 1 ? 'is' : 'are'} ${list(namesOf(cutOff))}.`
        : `no other node is ${atRisk.length > 0 ? 'surely ' : ''}cut off.`;
    const possible = atRisk.length > 0 ? ` The files confirm no other way to ${list(namesOf(atRisk))}.` : '';
    const firewalls =
      blocked.length > 0 ? ` A firewall rule blocks the route that is left to ${list(namesOf(blocked))}.` : '';
    const groups = starved.length > 0 ? ` Instance groups left with no capacity: ${list(starved)}.` : '';
    return `Without ${list(off)}: ${certain}${firewalls}${possible}${groups}`;
  }
}
