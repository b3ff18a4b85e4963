import { cached, type Definition, type Mention, type Project } from '../../../core';
import { span } from '../../../syntax';
import type { Assignment, HoldsVariables, InventoryFile } from '../model';
import { installersOfFile } from '../installers';
import { peerNames } from '../installers/aap/mesh';
import { ownerOf } from '../vars-paths';
import type { Bindings } from './bind';
import { placeOf } from './passage';
import { templatesOf } from './values';

export const definedAs = (kind: Mention['kind'], all: Iterable<Definition>): Mention[] =>
  [...all].map(({ source, at, name }) => ({ source, at, name, kind, defines: true }));

export function mentionsIn({ passage, members, variables }: Bindings): Mention[] {
  const { source } = passage;
  const ofMembers = members.flatMap((member) => {
    const at = placeOf(passage, member);
    return member.kinds.map((kind) => ({ source, at, kind, name: member.text, defines: member.defines }));
  });
  const ofVariables = variables.map((use): Mention => ({
    source,
    at: placeOf(passage, use),
    kind: 'variable',
    name: use.name,
    defines: false,
  }));
  return [...ofMembers, ...ofVariables];
}

/** The variables that hold groups and hosts because an installer reads them so. */
export function peerAssignments({ source, assignments }: HoldsVariables, project: Project): Assignment[] {
  const peers = assignments.filter(({ name }) => name === 'peers' || name === 'receptor_peers');
  return peers.length > 0 && installersOfFile(project, source.path).length > 0 ? peers : [];
}

export function peerMentions(assignments: readonly Assignment[]): Mention[] {
  return assignments
    .flatMap(peerNames)
    .flatMap(({ source, at, name }) =>
      (['group', 'host'] as const).map((kind) => ({ source, at, name, kind, defines: false })),
    );
}

const inValues = cached((file: HoldsVariables): Mention[] => [
  ...definedAs('variable', file.assignments),
  ...templatesOf(file).flatMap(mentionsIn),
]);

/** The groups and hosts of an inventory's own structure. */
export const memberMentions: (file: InventoryFile) => readonly Mention[] = cached(({ source, steps }) =>
  steps.flatMap((step): Mention[] => {
    if (step.type === 'hosts') {
      return step.names.map((name) => ({ source, name, at: step.at, kind: 'host', defines: true }));
    }
    if (step.type !== 'group' && step.type !== 'child') return [];
    return [{ source, name: step.name, at: step.at, kind: 'group', defines: step.type === 'group' && step.declares }];
  }),
);

export function mentionsInInventory(file: InventoryFile, project: Project): Mention[] {
  return [...memberMentions(file), ...inValues(file), ...peerMentions(peerAssignments(file, project))];
}

export function mentionsInVars(file: HoldsVariables, project: Project): Mention[] {
  const { source } = file;
  const owner = ownerOf(source.path);
  const byFileName = owner ? [{ ...owner, source, at: span(0, 0), defines: false }] : [];
  return [...byFileName, ...inValues(file), ...peerMentions(peerAssignments(file, project))];
}
