import { relative } from 'pathe';
import {
  askOne,
  askText,
  isLoopback,
  mayShareMesh,
  quote,
  series,
  yamlString,
  type Asking,
  type Place,
  type Project,
} from '../../core';
import { certificateCommands } from '../../formats/receptor';
import { idOrName, meshesOf, type Link, type Mesh } from '../../mesh';
import { linksTo } from '../mesh-places';
import { Draft } from './draft';
import { isAwx, Refusal, refusalAt, type Refactoring, type Subject } from './model';
import { hiddenPeerNotes, listOfPlaces, placesHolding, rolloutNotes } from './notes';
import { ownMentions } from './own-mesh';
import { hostRename, idVariablePlaces } from './rename-host';
import { replaceName } from './tokens';
import { named, problemsOf, refuseLostLinks, refuseNewProblems, type NamedLink } from './verify';

export function* askRename(subject: Subject): Asking<Refactoring> {
  const old = yield* askWhichName(subject);
  const next = yield* askText(`The new name of ${quote(old)}`, (text) => judgeNodeName(subject, text), old);
  return renameNode(subject, old, next);
}

function* askWhichName({ project, node }: Subject): Asking<string> {
  const { id, name } = node;
  if (id === undefined)
    throw refusalAt(project, node.sources[0].id, 'the ID is a template or is not set. Write it first.');
  if (id === name) return id;
  return yield* askOne('Which of its names changes?', [
    { label: id, description: 'its node ID', value: id },
    { label: name, description: 'its name in the inventory', value: name },
  ]);
}

/** Says why a node cannot be given a name, if it cannot. */
export function judgeNodeName({ project, mesh, node }: Subject, name: string): string | undefined {
  if (!/^[a-z\d](?:[\w.-]*[a-z\d])?$/i.test(name)) return 'Use letters, digits and inner "-", "_" and ".".';
  if (isLoopback(name) || yamlString(name) !== name) return `${quote(name)} cannot name a node. Choose another name.`;
  const isSame = (other: string | undefined): boolean => other?.toLowerCase() === name.toLowerCase();
  const isTaken = mesh.nodes.some((other) => {
    if (other === node) return other.id === name;
    return [other.id, other.name, ...other.sources.flatMap(({ addresses }) => addresses)].some(isSame);
  });
  if (isTaken) return `A node is named ${quote(name)} already.`;
  const near = node.sources[0].source.path;
  const isInInventory = [...project.all('hosts'), ...project.all('groups')].some(
    (member) => member.name === name && mayShareMesh(project, member.source.path, near),
  );
  return isInInventory && name !== node.name ? `An inventory has a host or group ${quote(name)} already.` : undefined;
}

/** `old` is the node's ID or its name in an inventory. */
export function renameNode(subject: Subject, old: string, next: string): Refactoring {
  const { project } = subject;
  const hiddenPeers = hiddenPeerNotes(subject, old);
  // The node's certificates cannot fit its new name until they are issued again, so the check goes without them.
  const draft = new Draft(project, new Set(certificateFilesOf(subject)));
  const problems = problemsOf(draft.workspace);

  const host = hostRename(subject, old, next);
  const places = [
    ...host.places,
    ...idPlaces(subject, old),
    ...peersDialling(subject, old).map(({ peer }) => peer.host),
  ];
  draft.apply(places.flatMap((place) => replaceName(project, place, old, next)));
  for (const move of host.moves) draft.move(move);

  const nextId = subject.node.id === old ? next : idOrName(subject.node);
  refuseChangedFirewall(subject, renamedMesh(subject, draft.workspace, nextId), nextId);
  refuseLostLinks(expectedLinks(subject, old, nextId), draft.workspace);
  refuseNewProblems(project.root, problems, problemsOf(draft.workspace));

  const edits = draft.edits();
  const notes = [
    ...addressNotes(subject, old, next, host.places.length > 0),
    ...certificateNotes(subject, old, next),
    ...awxNotes(subject, old, next),
    ...hiddenPeers,
    ...leftoverNotes(subject, draft.workspace, old, next),
    ...rolloutNotes(subject, edits),
  ];
  return { title: `Rename ${quote(old)} to ${quote(next)}`, edits, moves: draft.moves, notes };
}

/** Where the files give the node its ID, or refer to it by that. */
function idPlaces(subject: Subject, old: string): Place[] {
  const { node } = subject;
  if (node.id !== old) return [];
  // An inventory derives the ID from the host's name or from a variable, and each of those is found by itself.
  const written = node.sources.map(({ id }) => id).filter((id) => id.written);
  return [...written, ...idVariablePlaces(subject, old), ...ownMentions(subject, 'node', old)];
}

/** The links whose peer has an address. In a source that states its mesh, a peer is a mention of a node or a host. */
function addressedLinks({ mesh, node }: Subject): Link[] {
  return linksTo(mesh, node).filter(
    ({ from, dialler, peer }) => !isAwx(from) && !dialler.declared && peer.host.written,
  );
}

function peersDialling(subject: Subject, name: string): Link[] {
  return addressedLinks(subject).filter(({ peer }) => peer.host.value?.toLowerCase() === name.toLowerCase());
}

function certificateFilesOf({ mesh, node }: Subject): string[] {
  return node.sources.flatMap((facts) =>
    facts.tls.flatMap(({ certificate }) => mesh.locate(facts, certificate)?.source.path ?? []),
  );
}

/** The mesh is found by its node, since the new name may change what a mesh is called. */
function renamedMesh({ node }: Subject, project: Project, id: string): Mesh {
  const paths = node.sources.map(({ source }) => source.path);
  const isRenamed = (other: Mesh['nodes'][number]): boolean =>
    other.id === id && paths.every((path) => other.sources.some(({ source }) => source.path === path));
  const mesh = project.ask(meshesOf).find(({ nodes }) => nodes.some(isRenamed));
  if (mesh) return mesh;
  throw new Refusal(`Not every source of ${quote(node.name)} spells out its name. Rename it by hand.`);
}

/** A pattern in a firewall rule may match only one of the two IDs. */
function refuseChangedFirewall({ project, mesh, node }: Subject, renamed: Mesh, nextId: string): void {
  const verdictsOn = ({ nodes }: Mesh, id: string): Map<string, { rule: Place; verdict: string }> => {
    const verdicts = nodes
      .flatMap(({ sources }) => sources)
      .flatMap(({ firewall }) => firewall.items.map((rule, index) => ({ rule, index })))
      .map(({ rule, index }) => {
        const onNodes = rule.conditions.filter(({ field }) => field === 'fromnode' || field === 'tonode');
        const verdict = onNodes.map(({ matches }) => matches(id)).join();
        return [`${rule.source.path} ${index}`, { rule, verdict }] as const;
      });
    return new Map(verdicts);
  };
  const after = verdictsOn(renamed, nextId);
  for (const [key, { rule, verdict }] of verdictsOn(mesh, idOrName(node))) {
    if (after.get(key)?.verdict === verdict) continue;
    const names = `${quote(idOrName(node))} and ${quote(nextId)}`;
    throw refusalAt(project, rule, `a firewall rule matches only one of ${names}. Make it match both first.`);
  }
}

/** A peer that dials another of the node's names goes on working, even if the files then no longer show where it leads. */
function expectedLinks(subject: Subject, old: string, nextId: string): NamedLink[] {
  const { project, node } = subject;
  const byOtherName = new Set(addressedLinks(subject));
  for (const link of peersDialling(subject, old)) byOtherName.delete(link);
  return project
    .ask(meshesOf)
    .flatMap(({ links }) => links)
    .filter((link) => !byOtherName.has(link))
    .map((link) => {
      const { from, to, statedBy } = named(link);
      return { from: link.from === node ? nextId : from, to: link.to === node ? nextId : to, statedBy };
    });
}

/** The names under which the node is dialled once it is renamed. */
function dialledNames({ mesh, node }: Subject, old: string, next: string): string[] {
  const hosts = linksTo(mesh, node).flatMap(({ peer }) => peer.host.value ?? []);
  return [...new Set(hosts.map((host) => (host.toLowerCase() === old.toLowerCase() ? next : host)))];
}

function addressNotes(subject: Subject, old: string, next: string, isHost: boolean): string[] {
  const notes: string[] = [];
  if (dialledNames(subject, old, next).includes(next)) {
    notes.push(`Other nodes now dial ${quote(next)}. Make that name resolve to the node first.`);
  }
  if (isHost) {
    notes.push(
      `Ansible now knows the host as ${quote(next)}, and connects to that name unless "ansible_host" gives another.`,
    );
  }
  return notes;
}

function certificateNotes(subject: Subject, old: string, next: string): string[] {
  const { mesh, node } = subject;
  const dialled = dialledNames(subject, old, next);
  if (node.id !== old && !dialled.includes(next)) return [];
  const settings = node.sources.flatMap((facts) => facts.tls.map((tls) => ({ facts, path: tls.certificate })));
  const used = settings.filter(({ path }) => path.value !== null);
  if (used.length === 0) return [];

  const id = node.id === old ? next : idOrName(node);
  const certified = used.flatMap(({ facts, path }) => mesh.locate(facts, path)?.leaf.names ?? []);
  const hosts = new Set([id, ...dialled, ...certified.filter((name) => name !== old)]);
  const paths = new Set(used.map(({ path }) => path.value ?? `the file that ${quote(path.setting)} names`));
  const commands = certificateCommands(id, [...hosts]).map((command) => `    ${command}`);
  const advice = `Issue its certificate again, for the new name. Put it at ${series([...paths], 'and')}, with its new key:`;
  return [[advice, '', ...commands].join('\n'), ...pinNotes(subject)];
}

function pinNotes({ project, mesh, node }: Subject): string[] {
  const pins = mesh.links.flatMap(({ from, to, peer, listener }) => {
    if (to === node) return peer.tls?.pins ?? [];
    return from === node ? (listener?.tls?.pins ?? []) : [];
  });
  const inUse = pins.filter(({ value }) => value && value.length > 0);
  return inUse.length > 0 ? [`Pin the new certificate at ${listOfPlaces(project, inUse)}.`] : [];
}

function awxNotes({ node }: Subject, old: string, next: string): string[] {
  if (node.id !== old || !node.sources.some(({ declared }) => declared)) return [];
  const effect = `AWX cannot rename an instance, so ${quote(next)} will be a new one, with a new certificate.`;
  return [`${effect} Remove ${quote(old)} from AWX once the new one is ready.`];
}

function leftoverNotes({ project, node }: Subject, renamed: Project, old: string, next: string): string[] {
  const [{ source, home, placeName, kind }] = node.sources;
  const notes: string[] = [];
  const places = placesHolding(renamed, old, source.path).filter(
    (place) => !place.source.text.startsWith(next, place.at.start) || next.length < old.length,
  );
  if (places.length > 0) {
    const list = listOfPlaces(project, places);
    notes.push(`${quote(old)} still stands at ${list}. Nothing proves that it means the node there, so look at each.`);
  }
  if (placeName !== undefined && old.startsWith(placeName)) {
    const path = kind.isNodeFile ? source.path : home;
    notes.push(`The path ${relative(project.root, path)} stays as it is, since a playbook or a script may use it.`);
  }
  return notes;
}
