import { effectOf, inFile, type Related } from '../../core';
import { see } from '../../mesh';
import type { Instance } from '../../protocol';
import type { FileError } from '../files';
import { showsSymptom, type Symptom } from '../symptoms/symptom';
import type { Scene } from './scene';

const MAX_PLACES = 3;

export const definitionOf = (scene: Scene, hostname: string): Related[] =>
  scene
    .factsOf(hostname)
    .slice(0, 1)
    .flatMap(({ id }) => see(id, `${hostname} is defined here`));

/** The errors in the files that are a node's own, and on its links in files that it shares with others. */
export function errorsOf(scene: Scene, { hostname }: Instance): FileError[] {
  const paths = scene
    .factsOf(hostname)
    .filter(({ kind, scope }) => kind.configuresNode && scope === undefined)
    .flatMap((facts) => [facts, ...facts.listeners.items, ...facts.peers.items, facts.work?.verifies ?? facts])
    .filter(({ source }) => !source.embedding)
    .map(({ source }) => source.path);
  const nodes = scene.counterparts.nodesOf(hostname);
  const onLinks = scene.counterparts.links
    .filter(({ state, from, to }) => state === 'broken' && (nodes.includes(from) || nodes.includes(to)))
    // The fault of a link to a node behind it does not cut this one off.
    .filter(({ from, to }) => !scene.live.behind(hostname).some((other) => [from.id, to.id].includes(other.hostname)))
    .flatMap(({ fault }) =>
      fault
        ? [
            {
              ...inFile(fault.finding),
              message: fault.finding.message,
              effect: effectOf(fault),
              concern: fault.rule.concern,
            },
          ]
        : [],
    );
  const all = [...onLinks, ...[...new Set(paths)].flatMap((path) => scene.files.errorsIn(path))];
  return [...new Map(all.map((error) => [`${error.source.path} ${error.at.start}`, error])).values()];
}

/** Where the files show a symptom, or else the setting that it is about. */
export function placesOf(scene: Scene, instance: Instance, symptom: Symptom): Related[] {
  const found = errorsOf(scene, instance).filter((error) => showsSymptom(error, symptom));
  const setting = scene.factsOf(instance.hostname).flatMap((facts) => symptom.setting?.(facts) ?? []);
  return found.length > 0
    ? found.slice(0, MAX_PLACES)
    : setting
        .slice(0, 1)
        .flatMap((place) => see(place, 'The setting in the files. The node may run another version of them'));
}
