import type { GraphPeer } from '../../protocol';
import { wireOf, type Picture } from '../picture';
import { groupBy } from './lists';

/** What a drawing says once, so that it need not say it at each node and link. */
export interface Common {
  /** The domain that the names share, with its leading dot. It is empty if there is none. */
  readonly domain: string;
  /** A link that has the protocol and port of most links. */
  readonly usual: GraphPeer | undefined;
}

export function commonOf(picture: Picture): Common {
  return { domain: sharedDomain(picture), usual: usualPeer(picture) };
}

export function describeCommon({ domain, usual }: Common): string {
  const sentences: string[] = [];
  if (domain !== '') sentences.push(`Names leave out ${domain}.`);
  if (usual) sentences.push(`The usual link is ${wireOf(usual)}, and has no label.`);
  return sentences.join(' ');
}

export function withoutDomain(name: string, domain: string): string {
  const hasDomain = domain !== '' && name.endsWith(domain) && name !== domain;
  return hasDomain ? name.slice(0, -domain.length) : name;
}

/** This keeps both ends of a long name, since names often differ only in their last characters. */
export function shortened(name: string, longest: number): string {
  if (name.length <= longest) return name;
  const characters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  if (characters.length <= longest) return name;
  const kept = Math.floor((longest - 1) / 2);
  return `${characters.slice(0, kept).join('')}…${characters.slice(-kept).join('')}`;
}

/** An address and a bare name have no domain, so they have no say in it. */
const hasDomain = (name: string): boolean => name.includes('.') && !name.includes(':') && !/^[\d.]+$/.test(name);

function sharedDomain({ nodes }: Picture): string {
  const ownNames = nodes.filter(({ shape }) => shape !== 'outside').map(({ title }) => title);
  const [first, ...others] = ownNames.filter(hasDomain);
  if (first === undefined || others.length === 0) return '';

  const names = new Set(nodes.map(({ title }) => title));
  for (let dot = first.indexOf('.', 1); dot !== -1; dot = first.indexOf('.', dot + 1)) {
    const domain = first.slice(dot);
    if (!others.every((name) => name.endsWith(domain))) continue;
    const shortNames = new Set([...names].map((name) => withoutDomain(name, domain)));
    const staysDistinct = shortNames.size === names.size;
    const isTopLevel = domain.lastIndexOf('.') === 0;
    // A name such as `a.example` misleads, where only `.com` is shared.
    const leavesDots = [first, ...others].some((name) => withoutDomain(name, domain).includes('.'));
    return staysDistinct && !(isTopLevel && leavesDots) ? domain : '';
  }
  return '';
}

function usualPeer({ edges }: Picture): GraphPeer | undefined {
  const sound = edges.filter(({ fault }) => !fault).map(({ peer }) => peer);
  const known = sound.filter(({ protocol, port }) => protocol !== undefined && port !== undefined);
  const alike = [...groupBy(known, wireOf).values()];
  return alike.sort((a, b) => b.length - a.length)[0]?.[0];
}

/** What the files do not say of a link does not make it unusual. */
export function isUnusual(peer: GraphPeer, { usual }: Common): boolean {
  const differs = (field: 'protocol' | 'port' | 'tls'): boolean =>
    peer[field] !== undefined && usual?.[field] !== undefined && peer[field] !== usual[field];
  return differs('protocol') || differs('port') || differs('tls');
}
