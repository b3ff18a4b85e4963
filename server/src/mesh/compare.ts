import { groupBy, series, withoutCredentials, type NodeFacts, type Project, type SourceKind } from '../core';
import { isTemplate } from '../syntax';
import { meshOf } from './build';
import type { Link, Mesh, MeshNode, OutsidePeer } from './model';
import { isRoot, reachOf, singlePointsOfFailure } from './reach';

export interface LinkChange {
  readonly from: string;
  readonly to: string;
  readonly problem?: string | undefined;
}

export interface Opening {
  readonly from: string;
  readonly host: string;
  readonly port: number;
  readonly protocol: 'tcp' | 'udp';
}

export interface Rollout {
  readonly id: string;
  readonly action: 'start' | 'stop' | 'reload' | 'restart' | 'none' | 'install' | 'apply';
  readonly reason: string;
}

/** What a change does to a mesh. */
export interface MeshDiff {
  readonly addedNodes: readonly string[];
  readonly removedNodes: readonly string[];
  readonly addedLinks: readonly LinkChange[];
  readonly removedLinks: readonly LinkChange[];
  readonly brokenLinks: readonly LinkChange[];
  readonly mendedLinks: readonly LinkChange[];
  readonly cutOff: readonly string[];
  readonly newSinglePointsOfFailure: readonly { readonly id: string; readonly cutsOff: readonly string[] }[];
  readonly portsToOpen: readonly Opening[];
  readonly portsToClose: readonly Opening[];
  readonly rollout: readonly Rollout[];
}

/** One side of a change, with everything under names that mean the same on the other. */
interface Side {
  readonly mesh: Mesh;
  readonly nodes: ReadonlyMap<string, MeshNode>;
  readonly nameOf: (node: MeshNode) => string;
  readonly links: ReadonlyMap<string, LinkChange>;
}

const DO_NOT_DEPLOY = 'Do not deploy it: its file now has an error, with which receptor does not start.';

const isStopped = ({ loads, listeners, source }: NodeFacts): boolean =>
  !loads && (listeners.complete || !isTemplate(source.text));

function problemOf({ state, fault, dialler, target, from, to }: Link): string | undefined {
  const stopped = isStopped(dialler) ? from : isStopped(target) ? to : undefined;
  if (stopped) return `${stopped.name} does not start.`;
  return state === 'broken' ? (fault?.finding.message ?? "A node's certificate lacks its ID.") : undefined;
}

function sideOf(project: Project, repeated: ReadonlySet<string>): Side {
  const mesh = project.ask(meshOf);
  const nameOf = ({ name, sources }: MeshNode): string =>
    repeated.has(name) ? `${name} (${sources[0].source.path.slice(project.root.length + 1)})` : name;
  const changes = mesh.links.map((link) => ({
    from: nameOf(link.from),
    to: nameOf(link.to),
    problem: problemOf(link),
  }));
  // Of several between one pair, one that works is enough.
  const pairs = [...groupBy(changes, ({ from, to }) => `${from}\n${to}`)];
  const links = new Map(
    pairs.flatMap(([key, same]) =>
      same
        .sort((a, b) => Number(Boolean(a.problem)) - Number(Boolean(b.problem)))
        .slice(0, 1)
        .map((link) => [key, link]),
    ),
  );
  return { mesh, nameOf, links, nodes: new Map(mesh.nodes.map((node) => [nameOf(node), node])) };
}

const onlyIn = <T>(a: ReadonlyMap<string, T>, b: ReadonlyMap<string, unknown>): [string, T][] =>
  [...a].filter(([key]) => !b.has(key));

export function compareMeshes(baseProject: Project, headProject: Project): MeshDiff {
  const repeated = new Set(
    [baseProject, headProject].flatMap((project) =>
      [...groupBy(project.ask(meshOf).nodes, ({ name }) => name)].flatMap(([name, same]) =>
        same.length > 1 ? [name] : [],
      ),
    ),
  );
  const [base, head] = [sideOf(baseProject, repeated), sideOf(headProject, repeated)];
  const values = <T>(entries: readonly [string, T][]): T[] => entries.map(([, value]) => value);
  const links = [...head.links].map(([key, link]) => ({ link, old: base.links.get(key) }));
  const [before, after] = [criticalIn(base), criticalIn(head)];
  // A file that no longer parses defines no node, but was not meant to remove one.
  const gone = onlyIn(base.nodes, head.nodes);
  const unread = new Set(
    gone.flatMap(
      ([
        name,
        {
          sources: [{ kind, source }],
        },
      ]) => {
        const path = headProject.root + source.path.slice(baseProject.root.length);
        const isEmpty =
          kind === 'receptor' &&
          !source.embedding &&
          headProject.file(path)?.text.trim() &&
          !head.mesh.nodes.some(({ sources }) => sources.some((each) => each.source.path === path));
        return isEmpty ? [name] : [];
      },
    ),
  );
  const [open, wanted] = [openingsOf(base), openingsOf(head)];
  return {
    addedNodes: onlyIn(head.nodes, base.nodes).map(([name]) => name),
    removedNodes: gone.map(([name]) => name).filter((name) => !unread.has(name)),
    addedLinks: links.filter(({ link, old }) => !old && !link.problem).map(({ link }) => link),
    removedLinks: values(onlyIn(base.links, head.links)).map(({ from, to }) => ({ from, to })),
    brokenLinks: links.filter(({ link, old }) => link.problem && !old?.problem).map(({ link }) => link),
    mendedLinks: links.filter(({ link, old }) => !link.problem && old?.problem).map(({ link }) => link),
    cutOff: [...unread, ...cutOffBy(base, head)].sort(),
    newSinglePointsOfFailure: [...after]
      .map(([id, behind]) => ({ id, cutsOff: behind.filter((name) => !before.get(id)?.includes(name)) }))
      // A new leaf behind a hop that was one already is no news.
      .filter(({ id, cutsOff }) => !before.has(id) || cutsOff.some((name) => base.nodes.has(name))),
    portsToOpen: values(onlyIn(wanted, open)),
    portsToClose: values(onlyIn(open, wanted)),
    rollout: [...new Set([...head.nodes.keys(), ...base.nodes.keys()])].flatMap((id) =>
      unread.has(id)
        ? [{ id, action: 'none', reason: DO_NOT_DEPLOY }]
        : rolloutOf(id, base.nodes.get(id), head.nodes.get(id)),
    ),
  };
}

const criticalIn = ({ mesh, nameOf }: Side): Map<string, string[]> =>
  new Map([...singlePointsOfFailure(reachOf(mesh))].map(([node, behind]) => [nameOf(node), behind.map(nameOf)]));

function cutOffBy(base: Side, head: Side): string[] {
  // A link that the files cannot settle is no proof of a cut.
  const hopeful = ({ mesh }: Side): Mesh => ({
    ...mesh,
    links: mesh.links.map((link) => ({ ...link, state: problemOf(link) ? 'broken' : 'working' })),
  });
  const [before, after] = [reachOf(hopeful(base)), reachOf(hopeful(head))];
  const islandOf = new Map(after.islands.flatMap((island) => island.map((node) => [head.nameOf(node), island])));
  const wasOutside = new Set(base.mesh.outside.map(({ peer }) => peer.host.value));
  const removed = new Set(
    base.mesh.links.filter(({ to }) => !head.nodes.has(base.nameOf(to))).map(({ peer }) => peer.host.value),
  );
  const dialsNewStranger = new Set(
    head.mesh.outside
      .filter(({ peer }) => !wasOutside.has(peer.host.value) && !removed.has(peer.host.value))
      .map(({ from }) => from),
  );
  const lost = before.islands.flatMap((island) => {
    const pieces = [...new Set(island.flatMap((node) => [islandOf.get(base.nameOf(node)) ?? []]))].filter(
      (piece) => piece.length > 0,
    );
    // With no control node in the files, the largest piece stands for the mesh.
    const rest = island.some(isRoot) ? pieces : pieces.sort((a, b) => b.length - a.length).slice(1);
    return rest.filter((piece) => !piece.some((node) => isRoot(node) || dialsNewStranger.has(node))).flat();
  });
  const stillborn = head.mesh.nodes.filter(
    (node) => after.reachable.get(node) === false && !base.nodes.has(head.nameOf(node)),
  );
  return [...new Set([...lost, ...stillborn])].map(head.nameOf);
}

function openingsOf({ mesh, nameOf }: Side): Map<string, Opening> {
  const all = [...mesh.links, ...mesh.outside].flatMap(
    ({ from, peer, listener }: OutsidePeer & Partial<Link>): Opening[] => {
      const [host, port] = [peer.host.value, peer.port.value ?? listener?.port.value];
      const protocol = (peer.protocol.value ?? listener?.protocol.value) === 'udp' ? 'udp' : 'tcp';
      return host && port ? [{ from: nameOf(from), host: withoutCredentials(host), port, protocol }] : [];
    },
  );
  const byAwx = mesh.nodes.flatMap(({ name, sources }) =>
    sources
      .filter(({ kind, dialledByControl }) => kind === 'instance' && dialledByControl)
      .flatMap(({ listeners }) =>
        listeners.items.flatMap(({ port }): Opening[] =>
          port.value ? [{ from: 'AWX', host: name, port: port.value, protocol: 'tcp' }] : [],
        ),
      ),
  );
  return new Map([...all, ...byAwx].map((opening) => [JSON.stringify(opening), opening]));
}

const BY_SOURCE: Record<Exclude<SourceKind, 'receptor'>, readonly [Rollout['action'], string]> = {
  bundle: ['install', 'Run its playbook again, which restarts receptor.'],
  installer: ['install', 'Run the installer again.'],
  instance: ['apply', 'Apply the change to AWX. A node whose port or peers changed then needs its bundle again.'],
  ingress: ['apply', 'Apply the resource. The operator restarts the hop.'],
};

const linkageOf = ({ type, listeners, peers, dialledByControl, addresses, work }: NodeFacts): string =>
  JSON.stringify([
    [type, dialledByControl, addresses, work?.verifies.value, work?.signs.value],
    listeners.items.map(({ protocol, port, secure }) => [protocol.value, port.value, secure.value]),
    peers.items.map(({ protocol, host, port }) => JSON.stringify([protocol.value, host.value, port.value])).sort(),
  ]);

function rolloutOf(id: string, old: MeshNode | undefined, node: MeshNode | undefined): Rollout[] {
  if (!node) return [{ id, action: 'stop', reason: 'It is gone from the files. Remove it from AWX too.' }];
  return node.sources.flatMap((facts): Rollout[] => {
    const previous = old?.sources.find(({ kind }) => kind === facts.kind);
    if (facts.kind !== 'receptor') {
      const [action, reason] = BY_SOURCE[facts.kind];
      return previous && linkageOf(previous) === linkageOf(facts) ? [] : [{ id, action, reason }];
    }
    const [was, is] = [previous?.entries?.(), facts.entries?.()];
    const say = (action: Rollout['action'], reason: string): Rollout[] => [{ id, action, reason }];
    if (!was || !is)
      return say(
        'start',
        !isStopped(facts) ? 'It is new.' : 'It is new, but its file has an error, and does not start.',
      );
    const changed = [...new Set([...was.fixed.keys(), ...is.fixed.keys()])].filter(
      (name) => was.fixed.get(name) !== is.fixed.get(name),
    );
    const isSameFormat = was.reloadsItself === is.reloadsItself;
    if (changed.length === 0 && was.reloadable === is.reloadable && isSameFormat && facts.loads === previous?.loads)
      return [];
    if (isStopped(facts) && previous?.loads) return say('none', DO_NOT_DEPLOY);
    if (previous && isStopped(previous)) return say('restart', 'Its file did not load before.');
    if (changed.length > 0) return say('restart', `A reload cannot apply the change to ${series(changed, 'and')}.`);
    if (!isSameFormat) return say('restart', 'Its file has changed format.');
    return is.reloadsItself
      ? say('reload', 'Only listeners and peers changed. In this format receptor reloads them by itself.')
      : say(
          'reload',
          'Only listeners and peers changed: "receptorctl reload" applies that, and drops its links for up to 5 seconds.',
        );
  });
}
