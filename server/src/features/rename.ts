import {
  count,
  inFile,
  lineReference,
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
import { toFileEdit, type FileEdit } from '../workspace';
import { distinct, mentionsAt, occurrencesOf, type DocumentMention } from './navigation';
import { treeOf } from './tree';

const ANY_WORD = [/^\w[\w.-]*$/, 'letters, digits, "_", "." and "-"'] as const;

/** The kinds that can be renamed, and what their names may be. */
const NAMES: Partial<Record<NameKind, readonly [RegExp, string]>> = {
  'tls-server': ANY_WORD,
  'tls-client': ANY_WORD,
  volume: [/^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/, 'up to 63 lower-case letters, digits and inner "-"'],
  group: [/^[a-z_]\w*$/i, 'letters, digits and "_", and cannot start with a digit'],
};

function renameable(project: Project, path: string, offset: number): DocumentMention | Refused {
  const isRenameable = (found: DocumentMention): boolean => {
    const { kind } = found.mention;
    // A part of a host pattern is a group's name only if there is such a group.
    if (kind === 'group') return occurrencesOf(project, found).some(({ defines }) => defines);
    return kind in NAMES;
  };
  const found = mentionsAt(project, path, offset).find(isRenameable);
  if (found) return found;
  return {
    refusal:
      'Meshwright renames TLS names, volumes, groups, and a node at its ID. Other names also live outside these files.',
  };
}

export function prepareRename(project: Project, path: string, offset: number): (Place & { name: string }) | Refused {
  const found = renameable(project, path, offset);
  if ('refusal' in found) return found;
  const { mention, document } = found;
  const plan = document.planRename({ mention, next: mention.name, tree: treeOf(project) }, project);
  if (plan && 'refusal' in plan) return plan;
  return { ...inFile(mention), name: mention.name };
}

function editOf({ source, at, name }: Mention, next: string): FileEdit | undefined {
  const scalar = 'style' in at ? (at as Scalar) : undefined;
  // An alias may reuse an anchored text for something else, which would be renamed too.
  const isAnchored = /&\S+\s+$/.test(source.text.slice(lineStart(source.text, at.start), at.start));
  if (isAnchored || (scalar?.text ?? slice(source.text, at)) !== name) return undefined;
  return toFileEdit(replace(at, scalar?.style === 'plain' ? yamlString(next) : next), source);
}

/** A change that the user must confirm. Where the place is not the name itself, the edit only marks it. */
export interface DoubtfulEdit extends FileEdit {
  readonly reason: string;
}

export interface Renamed {
  readonly edits: readonly FileEdit[];
  readonly moves: readonly Move[];
  readonly doubtful: readonly DoubtfulEdit[];
}

/** Why the new name cannot be taken, if it cannot. */
function nameRefusal(project: Project, { mention, document }: DocumentMention, next: string): string | undefined {
  const [pattern, allowed] = NAMES[mention.kind] ?? ANY_WORD;
  if (!pattern.test(next)) return `The name of a ${mention.kind} takes ${allowed}.`;
  // A host pattern cannot tell a group from a host of the same name.
  const kinds: NameKind[] = mention.kind === 'group' ? ['group', 'host'] : [mention.kind];
  const taken = kinds
    .flatMap((kind) => occurrencesOf(project, { document, mention: { ...mention, kind, name: next } }))
    .find(({ defines }) => defines);
  return taken && `A ${taken.kind} is named ${quote(next)} already.`;
}

/** Gives every change that the rename needs, or a refusal that says why not. It never gives only some of them. */
export function rename(project: Project, path: string, offset: number, next: string): Renamed | Refused {
  const found = renameable(project, path, offset);
  if ('refusal' in found) return found;
  const { mention, document } = found;
  if (next === mention.name) return { edits: [], moves: [], doubtful: [] };
  const refusal = nameRefusal(project, found, next);
  if (refusal) return { refusal };
  const plan = document.planRename({ mention, next, tree: treeOf(project) }, project) ?? { moves: [] };
  if ('refusal' in plan) return plan;
  if (!plan.places) return renameMentions(project, found, next);
  const edits = plan.places.map((place) => ({ ...place, text: next }));
  const doubtful = (plan.doubts ?? []).map(({ source, at, reason, isName }) => {
    const text = isName ? next : slice(source.text, at);
    return { source, at, text, reason };
  });
  return { edits, moves: plan.moves, doubtful };
}

function renameMentions(project: Project, found: DocumentMention, next: string): Renamed | Refused {
  const edits: FileEdit[] = [];
  for (const mention of distinct(occurrencesOf(project, found))) {
    const edit = editOf(mention, next);
    if (!edit) {
      const where = lineReference(project.root, mention);
      return {
        refusal: `At ${where} the name is shared through a YAML anchor, or is part of a longer text. Change that by hand first.`,
      };
    }
    edits.push(edit);
  }
  return { edits, moves: [], doubtful: [] };
}

const MAX_NAMED_DOUBTS = 5;

/** For an editor that has no preview, in which the user could decide on each doubtful place. */
export function refusalForDoubts(project: Project, doubtful: readonly DoubtfulEdit[]): Refused {
  const named = doubtful
    .slice(0, MAX_NAMED_DOUBTS)
    .map((edit) => `${lineReference(project.root, edit)}: ${edit.reason}`);
  const rest = doubtful.length - named.length;
  if (rest > 0) named.push(`And ${rest} more.`);
  const problem = `${count(doubtful.length, 'place')} may mean this group, and this editor cannot ask you about each.`;
  return {
    refusal: [problem, 'Change them by hand first, or rename in an editor with a preview.', ...named].join(' '),
  };
}
