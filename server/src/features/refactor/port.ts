import { askOne, askPort, quote, series, uniqueBy, type Asking, type ListenerFacts } from '../../core';
import { meshesOf, type Link } from '../../mesh';
import { linksTo } from '../mesh-places';
import { Draft } from './draft';
import { isAwx, Refusal, refusalAt, type Refactoring, type Subject } from './model';
import { hiddenPeerNotes, listOfPlaces, rolloutNotes } from './notes';
import { linksOf, problemsOf, refuseLostLinks, refuseNewProblems } from './verify';

export function* askListenerPort(subject: Subject): Asking<Refactoring> {
  const listener = yield* askWhichListener(subject);
  const old = listener.port.value;
  if (!old)
    throw refusalAt(subject.project, listener.port, 'the port is a template or cannot be read. Change it by hand.');
  const port = yield* askPort(`The new port of ${quote(subject.node.name)}`, old);
  if (port === old) throw new Refusal(`${quote(subject.node.name)} listens on ${port} already.`);
  return changePort(subject, listener, old, port);
}

function* askWhichListener({ node }: Subject): Asking<ListenerFacts> {
  const labelOf = ({ protocol, port }: ListenerFacts): string =>
    `${protocol.value ?? 'port'} ${port.value ?? 'unknown'}`;
  const nearest = node.sources.find(({ listeners }) => listeners.items.length > 0);
  const listeners = uniqueBy(nearest?.listeners.items ?? [], labelOf);
  const [first] = listeners;
  if (!first) throw new Refusal(`The files show no listener of ${quote(node.name)}.`);
  if (listeners.length === 1) return first;
  const options = listeners.map((listener) => ({ label: labelOf(listener), value: listener }));
  return yield* askOne('Which listener?', options);
}

function changePort(subject: Subject, chosen: ListenerFacts, old: number, port: number): Refactoring {
  const { project, mesh, node } = subject;
  const hiddenPeers = hiddenPeerNotes(subject, String(old));
  const listeners = node.sources.flatMap((facts) => facts.listeners.items).filter((each) => mayBeSame(each, chosen));
  for (const listener of listeners) refuseSharedPort(subject, listener);
  const links = linksTo(mesh, node).filter((link) => followsListener(link, listeners));

  const draft = new Draft(project);
  const problems = problemsOf(draft.workspace);
  const expected = linksOf(draft.workspace);
  const facts = [...listeners.map((listener) => listener.port), ...links.map(({ peer }) => peer.port)];
  draft.apply(facts.flatMap((fact) => draft.editsToSet(fact, port)));
  refuseLostLinks(expected, draft.workspace);
  refuseNewProblems(project.root, problems, problemsOf(draft.workspace));

  const edits = draft.edits();
  const notes = [
    ...firewallNotes(subject, port),
    ...unchangedPeerNotes(subject, old, port),
    ...awxNotes(subject),
    ...hiddenPeers,
    ...rolloutNotes(subject, edits),
  ];
  return { title: `Move ${quote(node.name)} from port ${old} to ${port}`, edits, moves: [], notes };
}

/** Whether two sources may describe one listener. An instance gives no protocol, and a template may be any port. */
function mayBeSame(listener: ListenerFacts, chosen: ListenerFacts): boolean {
  const isSameProtocol = !listener.protocol.value || listener.protocol.value === chosen.protocol.value;
  const isHiddenElsewhere = listener.port.value === undefined && listener.source !== chosen.source;
  return isSameProtocol && (listener.port.value === chosen.port.value || isHiddenElsewhere);
}

/** Whether a peer writes the listener's port itself. One with no port takes the listener's, and a proxy keeps its own. */
function followsListener({ from, peer, listener }: Link, listeners: readonly ListenerFacts[]): boolean {
  if (isAwx(from) || peer.port.value === null) return false;
  if (peer.port.value === undefined) return true;
  return listener !== undefined && listeners.includes(listener) && peer.port.value === listener.port.value;
}

function refuseSharedPort({ project, node }: Subject, { port }: ListenerFacts): void {
  if (!port.written) return;
  const isSamePlace = (other: ListenerFacts): boolean =>
    other.port.source === port.source && other.port.at.start === port.at.start;
  const sharers = project
    .ask(meshesOf)
    .flatMap(({ nodes }) => nodes)
    .filter((other) => other !== node && other.sources.some(({ listeners }) => listeners.items.some(isSamePlace)));
  if (sharers.length === 0) return;
  const names = series([...new Set(sharers.map(({ name }) => quote(name)))], 'and');
  const why = `${quote(port.setting)} also sets the port of ${names}. Give ${quote(node.name)} a value of its own first.`;
  throw refusalAt(project, port, why);
}

function firewallNotes({ mesh, node }: Subject, port: number): string[] {
  const diallers = [...new Set(linksTo(mesh, node).map(({ from }) => quote(from.name)))];
  const from = diallers.length > 0 ? series(diallers, 'and') : 'the nodes that dial it';
  return [`Open port ${port} of ${quote(node.name)} to ${from}.`];
}

/** The peers that may end at the old port without saying so: through a proxy, or under a name that no file explains. */
function unchangedPeerNotes({ project, mesh, node }: Subject, old: number, port: number): string[] {
  const notes: string[] = [];
  const proxied = linksTo(mesh, node).filter(
    ({ peer, listener }) => peer.port.value && peer.port.value !== listener?.port.value,
  );
  if (proxied.length > 0) {
    const list = listOfPlaces(
      project,
      proxied.map(({ peer }) => peer.port),
    );
    notes.push(`Another port is dialled at ${list}. If a proxy passes that on to port ${old}, point it at ${port}.`);
  }
  const unmatched = mesh.outside.filter(({ from, peer }) => from !== node && peer.port.value === old);
  if (unmatched.length > 0) {
    const list = listOfPlaces(
      project,
      unmatched.map(({ peer }) => peer.host),
    );
    notes.push(`Port ${old} of an unknown host is dialled at ${list}. Change it if that host is ${quote(node.name)}.`);
  }
  return notes;
}

function awxNotes({ node }: Subject): string[] {
  if (node.sources.some(({ kind }) => kind.registersItself)) return [];
  const limit = "AWX cannot change an instance's listener port once it is set.";
  return [`${limit} If it has one for ${quote(node.name)}, remove that instance and add it again.`];
}
