import type { Graph } from '../protocol';

/** The state of a graph in one line. What is unknown is counted by itself, so that it never passes for fine. */
export function totalsOf({ nodes, brokenLinks, uncertainLinks, outsidePeers, gaps }: Graph): string {
  const deadEnds = outsidePeers.filter(({ problem }) => problem !== undefined).length;
  const always = {
    Nodes: nodes.length,
    'Broken links': brokenLinks.length + deadEnds,
    Unreachable: nodes.filter(({ reachable }) => reachable === false).length,
  };
  const ifAny = {
    'Jobs blocked': nodes.filter(({ jobsBlocked }) => jobsBlocked !== undefined).length,
    'Not known to be reachable': nodes.filter(({ reachable }) => reachable === undefined).length,
    'Links not confirmed': uncertainLinks.length + outsidePeers.length - deadEnds,
    'Files not fully examined': new Set(gaps.map(({ file }) => file)).size,
  };
  const counts = [...Object.entries(always), ...Object.entries(ifAny).filter(([, amount]) => amount > 0)];
  return counts.map(([title, amount]) => `${title}: ${amount}.`).join(' ');
}
