import { relative } from 'pathe';
import {
  inFile,
  askOne,
  count,
  quote,
  removeListItemAt,
  series,
  type Asking,
  type NodeFacts,
  type Option,
} from '../../core';
import { idOrName, meshesOf, type Mesh, type MeshNode } from '../../mesh';
import { networkOf } from '../../mesh/reach';
import { lineStart } from '../../syntax';
import { lossesBetween, without, type Losses } from '../../topology';
import type { Diagnostic } from '../../workspace';
import { linksFrom, linksTo } from '../mesh-places';
import { connect, mayDial, type NewLink } from './connect';
import { Draft } from './draft';
import { isAwx, Refusal, refusalAt, type Refactoring, type Subject } from './model';
import { hiddenPeerNotes, listOfPlaces, placesHolding, rolloutNotes } from './notes';
import { ownFileTest, ownMentions } from './own-mesh';
import { linksBeyond, linksOf, meshAfter, nodeNamed, problemsOf, refuseLostLinks, refuseNewProblems } from './verify';

/** Each offer is tried on the draft first, which takes time in a large mesh. */
const MAX_TRIED_LINKS = 16;
const RELAYS_FIRST = ['hop', 'control', 'execution', undefined];

/** The new links are made while the node is still in the draft. Only then are its own links removed. */
interface Retirement extends Subject {
  readonly draft: Draft;
  readonly name: string;
  /** The nodes that it is linked to. */
  readonly neighbours: ReadonlySet<string>;
}

export function* askRetirement(subject: Subject): Asking<Refactoring> {
  const { project, mesh, node } = subject;
  const name = idOrName(node);
  refuseLastControlNode(subject);
  const hiddenPeers = hiddenPeerNotes(subject, name);
  const isOwnFile = ownFileTest(subject, name);
  // This refuses for a node that serves other meshes too.
  for (const { source } of node.sources) isOwnFile(source.path);

  const links = [...linksFrom(mesh, node), ...linksTo(mesh, node)];
  const neighbours = new Set(links.map(({ from, to }) => idOrName(from === node ? to : from)));
  const draft = new Draft(project);
  const retirement: Retirement = { ...subject, draft, name, neighbours };
  const problems = problemsOf(draft.workspace);

  const linkNotes = yield* askNewLinks(retirement);
  const expected = linksOf(draft.workspace).filter(({ from, to }) => from !== name && to !== name);
  const earlier = linksOf(draft.workspace);
  removeFromMesh(retirement);
  refuseLostLinks(expected, draft.workspace);
  const [unasked] = linksBeyond(linksOf(draft.workspace), earlier).filter(({ to }) => !neighbours.has(to));
  if (unasked)
    throw new Refusal(`After this change ${quote(unasked.from)} would dial ${quote(unasked.to)}. Make it by hand.`);
  const remaining = problemsOf(draft.workspace).filter((problem) => !isAboutNode(retirement, problem));
  refuseNewProblems(project.root, problems, remaining);

  const edits = draft.edits();
  const notes = [...linkNotes, ...hiddenPeers, ...rolloutNotes(subject, edits), ...remainingWork(retirement)];
  return { title: `Retire ${quote(node.name)}`, edits, moves: [], notes };
}

function refuseLastControlNode({ mesh, node }: Subject): void {
  const isLast = node.type === 'control' && !mesh.nodes.some((other) => other !== node && other.type === 'control');
  if (isLast) throw new Refusal(`${quote(node.name)} is the only control node, and no job runs without one.`);
}

function lossesIn(mesh: Mesh, name: string): Losses<MeshNode> {
  const network = networkOf(mesh);
  const retired = nodeNamed(mesh, name);
  const { cutOff, blocked, atRisk } = lossesBetween(network, without(network, new Set([retired])));
  // Where the files prove no route either before or after, a node is still at risk if it loses its last link.
  const ends = mesh.links
    .filter(({ from, to }) => from !== retired && to !== retired)
    .flatMap(({ from, to }) => [from, to]);
  const safeOrListed = new Set([retired, ...ends, ...cutOff, ...blocked, ...atRisk]);
  const alone = mesh.nodes.filter((node) => !safeOrListed.has(node) && network.isRoot(node) !== true);
  return { cutOff, blocked, atRisk: [...atRisk, ...alone] };
}

/** Links each neighbour that would lose its way to the mesh. The nodes behind a neighbour come back with it. */
function* askNewLinks(retirement: Retirement): Asking<string[]> {
  const { draft, name, neighbours } = retirement;
  const notes: string[] = [];
  const settled = new Set<string>();
  let hopForAll: string | undefined;
  let isFirst = true;
  for (;;) {
    const mesh = meshAfter(draft.workspace, retirement.mesh);
    const { cutOff, blocked, atRisk } = lossesIn(mesh, name);
    const lost = [...cutOff, ...blocked, ...atRisk];
    const waiting = lost.filter((node) => neighbours.has(idOrName(node)) && !settled.has(idOrName(node)));
    const [node] = waiting;
    if (!node) return notes;
    settled.add(idOrName(node));

    const candidates = candidateLinks(retirement, mesh, node, new Set(lost));
    const usual = candidates.find((link) => otherEnd(link, node) === hopForAll && !faultOf(retirement, link));
    const link = usual ?? (yield* askNewLink(retirement, node, candidates, !cutOff.includes(node)));
    if (!link) {
      notes.push(`${quote(node.name)} has no other link in these files. See that something else dials it.`);
      continue;
    }
    connect(draft, mesh, link);
    notes.push(`${quote(link.from)} now dials ${quote(link.to)}. See that the network lets it.`);
    if (isFirst && waiting.length > 2) hopForAll = yield* askSameForAll(otherEnd(link, node), waiting.length - 1);
    isFirst = false;
  }
}

const otherEnd = ({ from, to }: NewLink, node: MeshNode): string => (from === idOrName(node) ? to : from);

function askSameForAll(hop: string, others: number): Asking<string | undefined> {
  return askOne(`${count(others, 'more node')} would be cut off`, [
    { label: `Link each to ${hop}`, value: hop },
    { label: 'Choose for each', value: undefined },
  ]);
}

/** Hops come first. So does the direction that the node's link has now, since its network is known to allow that. */
function candidateLinks({ name }: Retirement, mesh: Mesh, node: MeshNode, lost: ReadonlySet<MeshNode>): NewLink[] {
  const retired = nodeNamed(mesh, name);
  const dialsOut = linksFrom(mesh, node).some(({ to }) => to === retired);
  const group = mesh.groups.find((members) => members.includes(retired)) ?? [];
  const relays = mesh.nodes
    .filter((other) => other !== retired && !lost.has(other) && !other.obstacle)
    .filter((other) => group.includes(other) || other.sources.some(({ dialledByControl }) => dialledByControl))
    .sort((a, b) => RELAYS_FIRST.indexOf(a.type) - RELAYS_FIRST.indexOf(b.type));
  return relays
    .flatMap((relay) => {
      const out = { from: node, to: relay };
      const back = { from: relay, to: node };
      return dialsOut ? [out, back] : [back, out];
    })
    .filter(({ from, to }) => mayDial(from, to))
    .map(({ from, to }) => ({ from: idOrName(from), to: idOrName(to) }));
}

function* askNewLink(
  retirement: Retirement,
  node: MeshNode,
  candidates: readonly NewLink[],
  mayHaveOtherLink: boolean,
): Asking<NewLink | undefined> {
  const tried = candidates.slice(0, MAX_TRIED_LINKS).map((link) => ({ link, fault: faultOf(retirement, link) }));
  const options: Option<NewLink | undefined>[] = tried
    .filter(({ fault }) => fault === undefined)
    .map(({ link }) => ({ label: `${link.from} dials ${link.to}`, value: link }));
  if (mayHaveOtherLink) {
    options.push({ label: 'Add no link', description: 'a node outside these files is linked to it', value: undefined });
  }
  if (options.length > 0)
    return yield* askOne(`${quote(node.name)} would be cut off. Which link does it get?`, options);
  const problem = `${quote(node.name)} would be cut off, and Meshwright can make no other link for it that would form.`;
  const sentences = [problem, `Add a hop or a link first, or retire ${quote(node.name)} first.`];
  const [first] = tried;
  if (first?.fault)
    sentences.push(`It tried to make ${quote(first.link.from)} dial ${quote(first.link.to)}: ${first.fault}`);
  throw new Refusal(sentences.join(' '));
}

/** Tries a link and takes it back. It says why the link cannot be made, if it cannot. */
function faultOf({ draft, mesh, neighbours }: Retirement, link: NewLink): string | undefined {
  const undo = draft.checkpoint();
  const links = linksOf(draft.workspace);
  const problems = problemsOf(draft.workspace);
  try {
    connect(draft, mesh, link);
    refuseLostLinks(links, draft.workspace);
    refuseNewProblems(draft.workspace.root, problems, problemsOf(draft.workspace));
    const added = linksBeyond(linksOf(draft.workspace), links);
    // A shared variable may give the same link to other neighbours of the retired node, but to nobody else.
    const isWanted = added.every(({ from, to }) => to === link.to && (from === link.from || neighbours.has(from)));
    return isWanted ? undefined : 'Its peers are in a variable that other hosts share.';
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  } finally {
    undo();
  }
}

/** The node as the draft has it now. It is gone once no source describes it. */
function nodeInDraft({ draft, node, name }: Retirement): Subject | undefined {
  const paths = node.sources.map(({ source }) => source.path);
  for (const mesh of draft.workspace.ask(meshesOf)) {
    const found = mesh.nodes.find(
      (each) => idOrName(each) === name && each.sources.some(({ source }) => paths.includes(source.path)),
    );
    if (found) return { project: draft.workspace, mesh, node: found };
  }
  return undefined;
}

function removeFromMesh(retirement: Retirement): void {
  const { project, draft } = retirement;
  const dials = (): ReturnType<typeof linksTo> => {
    const now = nodeInDraft(retirement);
    return now ? linksTo(now.mesh, now.node).filter(({ from }) => !isAwx(from)) : [];
  };
  // One peer goes at a time, since the edit that removes an item depends on what else its list holds.
  for (let left = dials().length; left > 0; left--) {
    const removable = dials().find(({ peer }) => peer.remove);
    if (!removable) break;
    draft.applyAt(
      removable.peer,
      removable.peer.remove?.(),
      'Meshwright cannot remove this peer. Remove it by hand first.',
    );
  }
  // A source that states its mesh drops the other links to a node when the node leaves it.
  const stuck = dials().find(({ dialler }) => !dialler.declared);
  if (stuck) throw refusalAt(project, stuck.peer, 'Meshwright cannot remove this peer. Remove it by hand first.');

  leaveInstanceGroups(retirement);
  const sources = nodeInDraft(retirement)?.node.sources ?? [];
  for (const facts of sources.filter(({ declared }) => declared)) {
    draft.applyAt(facts, facts.retire?.(), 'Meshwright cannot mark this node as removed. Do that by hand.');
  }
}

/** In configuration as code, the mentions that are left once the peers are gone are the members of groups. */
function leaveInstanceGroups(retirement: Retirement): void {
  const { draft, name } = retirement;
  for (;;) {
    const now = nodeInDraft(retirement);
    if (!now) return;
    const groupFiles = new Set(draft.workspace.all('instanceGroups').map(({ source }) => source));
    const member = ownMentions(now, 'node', name).find(({ source, defines }) => !defines && groupFiles.has(source));
    if (!member) return;
    const removal = removeListItemAt(member);
    draft.applyAt(member, removal && [removal], 'Meshwright cannot remove this member. Remove it by hand first.');
  }
}

/** The node's own settings stay until the user deletes them, and may be faulted for having no link. */
function isAboutNode(retirement: Retirement, { source, at }: Diagnostic): boolean {
  const isHere = (facts: NodeFacts): boolean =>
    [facts, facts.id].map(inFile).some((place) => {
      if (place.source.path !== source.path) return false;
      return (
        facts.kind.isNodeFile === true || lineStart(source.text, place.at.start) === lineStart(source.text, at.start)
      );
    });
  return nodeInDraft(retirement)?.node.sources.some(isHere) ?? false;
}

function remainingWork({ project, draft, node, name }: Retirement): string[] {
  const notes = [`Disable ${quote(name)} in AWX and let its jobs end. Then stop receptor on it.`];
  if (!node.sources.some(({ declared }) => declared)) notes.push(`Remove the instance ${quote(name)} from AWX.`);
  const own = node.sources.filter(({ declared }) => !declared);
  const ownFiles = own.filter(({ kind }) => kind.isNodeFile).map(({ source }) => source.path);
  if (ownFiles.length > 0) {
    notes.push(
      `Delete its own file, ${series(
        ownFiles.map((path) => relative(project.root, path)),
        'and',
      )}.`,
    );
  }
  for (const facts of own.filter(({ kind }) => !kind.isNodeFile)) {
    notes.push(`Delete its ${facts.kind.name}, at ${listOfPlaces(project, [facts])}.`);
  }
  const near = node.sources[0].source.path;
  const places = placesHolding(draft.workspace, node.name, near).filter(
    ({ source }) => !ownFiles.includes(source.path),
  );
  if (places.length > 0) {
    notes.push(`Once it is gone, remove what still names it, at ${listOfPlaces(project, places)}.`);
  }
  return notes;
}
