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
    const { cutOff, starved } = whatIf(graph, { nodes: nodes.map(({ key }) => key), links: links.map(linkKey) });
    this.cutOff = new Set(cutOff);
    const list = (names: readonly string[]): string =>
      names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '');
    const off = [...nodes.map(({ id }) => id), ...links.map(({ from, to }) => `${from} → ${to}`)];
    const lost = graph.nodes.filter(({ key }) => this.cutOff.has(key)).map(({ id }) => id);
    const groups = starved.length > 0 ? ` Instance groups left with no capacity: ${list(starved)}.` : '';
    return off.length === 0
      ? ''
      : `Without ${list(off)}: ${lost.length > 0 ? `cut off ${lost.length === 1 ? 'is' : 'are'} ${list(lost)}.` : 'no other node is cut off.'}${groups}`;
  }
}
