import { relative } from 'pathe';
import {
  inFile,
  quote,
  replace,
  yamlString,
  type Mention,
  type Move,
  type NameKind,
  type Place,
  type Project,
} from '../core';
import type { Refused } from '../protocol';
import { lineStart, slice, type Scalar } from '../syntax';
import { rangeOf, toFileEdit, type FileEdit } from '../workspace';
import { distinct, mentionsAt, occurrencesOf, type Spotted } from './navigation';

const ANY_WORD = [/^\w[\w.-]*$/, 'letters, digits, "_", "." and "-"'] as const;

/** The kinds that can be renamed, and what their names may be. */
const NAMES: Partial<Record<NameKind, readonly [RegExp, string]>> = {
  'tls-server': ANY_WORD,
  'tls-client': ANY_WORD,
  volume: [/^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/, 'up to 63 lower-case letters, digits and inner "-"'],
  group: [/^[a-z_]\w*$/i, 'letters, digits and "_", and cannot start with a digit'],
};

function renameable(project: Project, path: string, offset: number): Spotted | Refused {
  const all = mentionsAt(project, path, offset);
  // A pattern's part is a group's name only if there is such a group.
  const found = all.find(
    (each) =>
      NAMES[each.mention.kind] &&
      (each.mention.kind !== 'group' || occurrencesOf(project, each).some(({ defines }) => defines)),
  );
  return (
    found ?? { refusal: 'Meshwright renames TLS names, volumes and groups. Other names also live outside these files.' }
  );
}

export function prepareRename(project: Project, path: string, offset: number): (Place & { name: string }) | Refused {
  const found = renameable(project, path, offset);
  if ('refusal' in found) return found;
  const { mention, document } = found;
  const plan = document.planRename(mention, project, mention.name);
  return plan && 'refusal' in plan ? plan : { ...inFile(mention), name: mention.name };
}

function editOf({ source, at, name }: Mention, next: string): FileEdit | undefined {
  const scalar = 'style' in at ? (at as Scalar) : undefined;
  // An anchor may lend the text to something else.
  const isAnchored = /&\S+\s+$/.test(source.text.slice(lineStart(source.text, at.start), at.start));
  if (isAnchored || (scalar?.text ?? slice(source.text, at)) !== name) return undefined;
  return toFileEdit(replace(at, scalar?.style === 'plain' ? yamlString(next) : next), source);
}

/** All of it, or a refusal that says why not. */
export function rename(
  project: Project,
  path: string,
  offset: number,
  next: string,
): { readonly edits: readonly FileEdit[]; readonly moves: readonly Move[] } | Refused {
  const found = renameable(project, path, offset);
  if ('refusal' in found) return found;
  const { mention, document } = found;
  const [pattern, allowed] = NAMES[mention.kind] ?? ANY_WORD;
  if (next === mention.name) return { edits: [], moves: [] };
  if (!pattern.test(next)) return { refusal: `The name of a ${mention.kind} takes ${allowed}.` };
  const rivals = [mention.kind, ...(mention.kind === 'group' ? (['host'] as const) : [])].flatMap((kind) =>
    occurrencesOf(project, { document, mention: { ...mention, kind, name: next } }),
  );
  const rival = rivals.find(({ defines }) => defines);
  if (rival ?? (mention.kind === 'group' && /^(?:all|ungrouped)$/.test(next)))
    return { refusal: `A ${(rival ?? mention).kind} is named ${quote(next)} already.` };
  const plan = document.planRename(mention, project, next) ?? { moves: [] };
  if ('refusal' in plan) return plan;
  // A vars file mentions its group by its own name, which the moves see to.
  const places = distinct(occurrencesOf(project, found).filter(({ at }) => at.end > at.start));
  const edits = places.map((place) => editOf(place, next));
  const stuck = places[edits.indexOf(undefined)];
  if (!stuck) return { edits: edits.filter((edit) => edit !== undefined), moves: plan.moves };
  const where = `${relative(project.root, stuck.source.path)}:${rangeOf(inFile(stuck)).start.line + 1}`;
  return {
    refusal: `At ${where} the name is shared through a YAML anchor, or is part of a longer text. Change that by hand first.`,
  };
}
