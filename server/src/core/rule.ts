import type { Span } from '../syntax';
import type { Project } from './project';
import type { Place, Source, TextEdit } from './source';
import { type Concern, type Effect } from './effect';

export const SEVERITIES = ['error', 'warning', 'information', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Edit extends TextEdit {
  /** The document of the finding, unless given. */
  readonly source?: Source;
}

export interface Fix {
  readonly title: string;
  /** A safe fix guesses nothing, so `--fix` may apply it unasked. */
  readonly safe: boolean;
  readonly edits: readonly Edit[];
  /** Gives a file or folder another path. */
  readonly rename?: { readonly from: string; readonly to: string };
  readonly create?: { readonly path: string; readonly text: string };
}

/** A new file, and the edits that wire it in. Each edit names its source. */
export type Scaffold = Required<Pick<Fix, 'create' | 'edits'>>;

export interface Related extends Place {
  readonly message: string;
}

export interface Finding {
  readonly at: Span;
  /** What is wrong, what will happen, and what to do. Never a secret. */
  readonly message: string;
  /** Where this case is not as the rule's default says, such as one that the files cannot prove. */
  readonly severity?: Severity | undefined;
  /** Where this case does not do what the rule's default says. */
  readonly effect?: Effect | undefined;
  readonly fixes?: readonly Fix[];
  /** Fixes that need the mesh. They are computed only on output, since the mesh is built from the findings. */
  readonly laterFixes?: () => readonly Fix[];
  readonly related?: readonly Related[];
  /** The text has no effect, so editors dim it. */
  readonly unnecessary?: boolean;
  /** Hints of one rule that give the same text here have one cause, so a file gets only the first, with their number. */
  readonly cause?: string;
  /** Rules whose findings at the same place say less than this one, and are dropped. */
  readonly replaces?: readonly RuleInfo[];
  /** It says what may happen to a link, and is dropped where the mesh proves a broken link at the same place. */
  readonly isForecast?: boolean;
  /** For a crash: where in our code it happened. It goes to the log. */
  readonly stack?: readonly string[];
}

export interface RuleInfo {
  /** Stable: users silence by it. */
  readonly id: string;
  readonly severity: Severity;
  readonly effect?: Effect;
  readonly concern?: Concern;
  /** Markdown. */
  readonly reason: string;
  /** Workspaces that do and do not get this finding. A line `#- path` starts a file. Both are run as tests. */
  readonly bad: string;
  readonly good: string;
}

/** A finding, with its rule and the document that it is in. */
export interface Found {
  readonly rule: RuleInfo;
  readonly source: Source;
  readonly finding: Finding;
  /** What its message starts with, where it holds only for some hosts or overlays. */
  readonly label?: string;
  /** The finding also stands for later ones with the same cause. */
  readonly hasRepeats?: boolean;
}

export const effectOf = ({ rule, finding }: Omit<Found, 'source'>): Effect | undefined => finding.effect ?? rule.effect;

export interface Rule<Model> extends RuleInfo {
  check(model: Model, project: Project): Iterable<Finding>;
}

export const defineRule = <Model>(rule: Rule<Model>): Rule<Model> => rule;

/** A finding that a reader made on its way, with the rule that documents it. */
export interface Fault extends Finding {
  readonly rule: RuleInfo;
}

export type ReaderRule = Rule<{ readonly faults: readonly Fault[] }>;

/** A rule for faults that only the reader can see. It reports those that the reader files under it. */
export function readerRule(info: RuleInfo): ReaderRule {
  const rule: ReaderRule = {
    ...info,
    check: ({ faults }) => faults.filter((fault) => fault.rule === rule),
  };
  return rule;
}

/** The files of a rule's example. Text above any `#- path` line goes into `defaultPath`. */
export function exampleFiles(example: string, defaultPath: string): Map<string, string> {
  const [first = '', ...rest] = example.replace(/^\n/, '').split(/^#- (\S+)\n/m);
  const files = new Map(first === '' && rest.length > 0 ? [] : [[defaultPath, first]]);
  for (let index = 0; index < rest.length; index += 2) files.set(rest[index] ?? '', rest[index + 1] ?? '');
  return files;
}
