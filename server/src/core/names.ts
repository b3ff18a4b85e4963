import type { Refused } from '../protocol';
import type { Span, Value } from '../syntax';
import { anchor } from './edits';
import type { Place, Source } from './source';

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

/** A string value as a mention. None for a value that is templated, or no string. */
export function mention(
  source: Source,
  value: Value | undefined,
  rest: Pick<Mention, 'kind' | 'defines' | 'scope'>,
): Mention[] {
  return value?.type === 'string' && value.node && value.value
    ? [{ source, at: anchor(value), name: value.value, ...rest }]
    : [];
}

export interface Move {
  readonly from: string;
  readonly to: string;
}

/** A format's word on a rename: why it cannot be complete, or else the files that move with it. */
export type RenamePlan = Refused | { readonly moves: readonly Move[] };

export interface OutlineItem {
  readonly name: string;
  readonly detail?: string | undefined;
  readonly kind: 'entry' | 'group' | 'member' | 'variable';
  readonly at: Span;
  /** All its text, where that is more than its name and its children. */
  readonly whole?: Span | undefined;
  readonly children?: readonly OutlineItem[];
}
