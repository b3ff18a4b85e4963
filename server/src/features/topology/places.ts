import { inFile, type NodeFacts, type Place, type Project } from '../../core';
import { keysFor, meshesOf, type Link, type MeshNode, type OutsidePeer } from '../../mesh';
import { outsideKey } from '../../topology';
import { rangeOf } from '../../workspace';

/** Gives the keys that nodes and links have in the graph. */
export interface Keys {
  readonly ofNode: (node: MeshNode) => string;
  readonly ofLink: (link: Link | OutsidePeer) => string;
}

export function keysIn(project: Project): Keys {
  const ofNode = keysFor(project.ask(meshesOf));
  return {
    ofNode,
    ofLink: (link) => `${ofNode(link.from)} ${'to' in link ? ofNode(link.to) : outsideKey(link.peer.host.value ?? '')}`,
  };
}

/** AWX's own node has no file. */
export const writtenSources = ({ sources }: MeshNode): NodeFacts[] => sources.filter(({ kind }) => !kind.isImplied);

/** The settings that make a node a part of its mesh. */
export function settingsOfNode({ id, listeners, peers, firewall }: NodeFacts): Place[] {
  return [id, ...listeners.items.map(({ port }) => port), ...peers.items.map(({ host }) => host), ...firewall.items];
}

/** The settings at the two ends of a link. */
export function settingsOfLink(link: Link | OutsidePeer): Place[] {
  const { host, port, cost } = link.peer;
  const dialling = [host, ...[port, cost].filter(({ written }) => written)];
  if (!('to' in link)) return dialling;
  // Where the dialled port is wrong, the ports that are listened on are what the reader needs.
  const listeners = link.listener ? [link.listener] : link.listeners;
  return [...dialling, ...listeners.map((listener) => listener.port)];
}

/** Lines count from 0. */
export const lineOf = (place: Place): number => rangeOf(inFile(place)).start.line;
