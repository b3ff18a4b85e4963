import { askOne, askText, groupBy, quote, type Asking, type ListenerFacts } from '../../core';
import { idOrName, type Link, type Mesh } from '../../mesh';
import { linksFrom, linksTo } from '../mesh-places';
import { Draft } from './draft';
import { isAwx, Refusal, refusalAt, type Refactoring, type Subject } from './model';
import { rolloutNotes } from './notes';
import { problemsOf, refuseNewProblems } from './verify';

const labelOf = ({ from, to }: Link): string => `${from.name} → ${to.name}`;

export function* askCost(subject: Subject): Asking<Refactoring> {
  const { mesh, node } = subject;
  // A link may be stated by several sources. The first is the nearest to what really runs.
  const byEnds = groupBy([...linksFrom(mesh, node), ...linksTo(mesh, node)], labelOf);
  const options = [...byEnds].flatMap(([label, [link]]) =>
    link ? [{ label, description: `cost ${link.peer.cost.value ?? 'unknown'}`, value: link }] : [],
  );
  if (options.length === 0) throw new Refusal(`The files show no link of ${quote(node.name)}.`);
  const link = yield* askOne('Which link?', options);
  refuseFixedCost(link);
  const cost = yield* askText(
    'Its new cost. Work takes the cheapest route',
    judgeCost,
    String(link.peer.cost.value ?? 1),
  );
  return changeCost(subject, link, Number(cost));
}

function judgeCost(text: string): string | undefined {
  return /^\d{1,9}(?:\.\d{1,3})?$/.test(text) && Number(text) > 0 ? undefined : 'Give a number above 0.';
}

function refuseFixedCost({ from, to, dialler, target, peer, listener }: Link): void {
  if (isAwx(from)) throw new Refusal('AWX always dials at cost 1.');
  const hasNoCost = (name: string, kind: string): Refusal =>
    new Refusal(`The ${kind} that describes ${quote(name)} has no setting for a cost, so its links all cost 1.`);
  if (!peer.cost.change) throw hasNoCost(from.name, dialler.kind.name);
  if (listener && !listener.cost.change) throw hasNoCost(to.name, target.kind.name);
}

function changeCost(subject: Subject, link: Link, cost: number): Refactoring {
  const { project, mesh } = subject;
  const { from, to, peer, listener } = link;
  if (!listener)
    throw refusalAt(project, peer, `the files do not show which listener of ${quote(to.name)} is dialled.`);
  const draft = new Draft(project);
  const problems = problemsOf(draft.workspace);

  const edits = peer.cost.value === cost ? [] : draft.editsToSet(peer.cost, cost);
  const nodeCosts = listener.nodeCosts.value;
  const expected = nodeCosts?.get(idOrName(from)) ?? listener.cost.value;
  if (nodeCosts === undefined || expected !== cost) {
    if (needsNodeCost(mesh, link, listener)) {
      if (from.id === undefined)
        throw refusalAt(project, link.dialler.id, 'the ID is not written, so "nodecost" cannot name it.');
      edits.push(...draft.editsToSet(listener.nodeCosts, new Map(nodeCosts).set(from.id, cost)));
    } else {
      edits.push(...draft.editsToSet(listener.cost, cost));
    }
  }
  draft.apply(edits);
  refuseNewProblems(project.root, problems, problemsOf(draft.workspace));

  if (draft.edits().length === 0) throw new Refusal(`This link costs ${cost} already.`);
  const notes = [
    ...rolloutNotes(subject, draft.edits()),
    'The link is down while only one of its ends has the new cost.',
  ];
  return { title: `Set the cost of ${labelOf(link)} to ${cost}`, edits: draft.edits(), moves: [], notes };
}

/** The listener's own `cost` holds for all its diallers, so it may change only where this one is surely alone. */
function needsNodeCost(mesh: Mesh, { from, to }: Link, listener: ListenerFacts): boolean {
  const nodeCosts = listener.nodeCosts.value;
  if (nodeCosts === undefined || nodeCosts?.has(idOrName(from))) return true;
  const hasOtherDialler = linksTo(mesh, to).some((other) => other.from !== from && other.listener === listener);
  const isDialledByAwx = to.sources.some(({ dialledByControl }) => dialledByControl);
  const seesAllDiallers =
    mesh.outside.length === 0 &&
    mesh.nodes.some(({ type }) => type === 'control') &&
    mesh.nodes.every(({ sources }) => sources.every(({ peers }) => peers.complete));
  return hasOtherDialler || isDialledByAwx || !seesAllDiallers;
}
