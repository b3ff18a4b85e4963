import { relative } from 'pathe';
import type { Refused } from '../protocol';
import type { Span, Value } from '../syntax';
import { anchor } from './edits';
import type { DirectoryEntry } from './project';
import { inFile, type Place, type Source } from './source';

export type NameKind =
  'tls-server' | 'tls-client' | 'volume' | 'node' | 'instance group' | 'AWX' | 'group' | 'host' | 'variable';

/** A place that defines or uses a name. Its span is the name's own text or scalar, where it has one. */
export interface Mention extends Place {
  readonly kind: NameKind;
  readonly name: string;
  readonly defines: boolean;
  /** What the name is local to, such as one pod. Absent for a name of the whole project. */
  readonly scope?: object;
}

/** A string value as a mention. The list is empty for a value that is templated, empty or not a string. */
export function mention(
  source: Source,
  value: Value | undefined,
  rest: Pick<Mention, 'kind' | 'defines' | 'scope'>,
): Mention[] {
  if (value?.type !== 'string' || !value.node || value.value === '') return [];
  return [{ source, at: anchor(value), name: value.value, ...rest }];
}

/** A place as `path:line`, for a message. */
export function lineReference(root: string, place: Place): string {
  const { source, at } = inFile(place);
  const line = source.text.slice(0, at.start).split('\n').length;
  return `${relative(root, source.path)}:${line}`;
}

export interface Move {
  readonly from: string;
  readonly to: string;
}

/** A file, folder or link of the project, whether or not it is indexed. */
export interface TreeEntry extends DirectoryEntry {
  readonly path: string;
  readonly isIgnoredByGit: boolean;
}

/** Lists the whole project. It is a function, since few requests need to pay for that. */
export type Tree = () => readonly TreeEntry[];

/** A place that may mean a name, or may not. Only the user can tell. */
export interface Doubt extends Place {
  /** Why it cannot be decided, as a sentence that quotes nothing of the place. */
  readonly reason: string;
  /** The place is the name itself, so a rename can offer to change it. Any other needs a change by hand. */
  readonly isName: boolean;
}

export interface RenameRequest {
  readonly mention: Mention;
  /** The new name. It is the present name where the editor only asks whether a rename is possible. */
  readonly next: string;
  readonly tree: Tree;
}

export interface RenameChanges {
  readonly moves: readonly Move[];
  /** Each place whose text is the name. If this is absent, the name's mentions are renamed. */
  readonly places?: readonly Place[];
  readonly doubts?: readonly Doubt[];
}

/** A format's answer to a rename: why it cannot be done, or else what it changes. */
export type RenamePlan = Refused | RenameChanges;

export interface OutlineItem {
  readonly name: string;
  readonly detail?: string | undefined;
  readonly kind: 'entry' | 'group' | 'member' | 'variable';
  readonly at: Span;
  /** All its text, where that is more than its name and its children. */
  readonly whole?: Span | undefined;
  readonly children?: readonly OutlineItem[];
}
