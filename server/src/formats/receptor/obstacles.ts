import {
  effectOf,
  obstacleTo,
  worstOf,
  type Fact,
  type Found,
  type ListenerFacts,
  type Obstacle,
  type PeerFacts,
  type Project,
} from '../../core';
import { contains, firstContentLine } from '../../syntax';
import { entriesNamed, type ReceptorConfig } from './model';
import { BACKENDS } from './table';

/** What keeps the node from starting, from the effects of its file's findings. */
export function startObstacle(
  config: ReceptorConfig,
  findings: readonly Found[],
  project: Project,
): Obstacle | undefined {
  const { source, complete } = config;
  const unseenEntries = complete ? undefined : { source, at: firstContentLine(source.text), isCertain: false };
  const fatal = obstacleTo(undefined, ['stops-node', 'unknown'], findings, project);
  return worstOf([fatal, lossOfAllBackends(config, findings, project), unseenEntries]);
}

/** Each backend can be dropped by a fault that alone would not stop the node. */
function lossOfAllBackends(config: ReceptorConfig, findings: readonly Found[], project: Project): Obstacle | undefined {
  const drops = entriesNamed(config, ...BACKENDS).map(({ at }) => obstacleTo(at, ['drops-entry'], findings, project));
  const [first] = drops;
  if (!first || drops.includes(undefined)) return undefined;
  return { ...first, isCertain: config.complete && drops.every((drop) => drop?.isCertain) };
}

/** A listener or peer, with what its file's findings do to it. */
export function withObstacle<End extends ListenerFacts | PeerFacts>(
  end: End,
  findings: readonly Found[],
  project: Project,
): End {
  if (findings.length === 0) return end;
  const refusals = findings.filter((found) => isRefusal(found) && !project.isSilenced(found));
  // One fault gives one finding, so a value that receptor refuses is unknown to the link rules.
  const unlessRefused = <T>(fact: Fact<T>): Fact<T> => {
    const isRefused = fact.written && refusals.some(({ finding }) => contains(fact.at, finding.at.start));
    return isRefused ? { ...fact, value: undefined } : fact;
  };
  return {
    ...end,
    port: unlessRefused(end.port),
    secure: unlessRefused(end.secure),
    obstacle: worstOf([
      obstacleTo(end.at, ['drops-entry', 'breaks-link', 'unknown'], findings, project),
      end.tls && obstacleTo(end.tls.at, ['drops-entry'], findings, project),
    ]),
  };
}

function isRefusal(found: Found): boolean {
  const kind = effectOf(found)?.kind;
  return kind === 'stops-node' || kind === 'drops-entry';
}
