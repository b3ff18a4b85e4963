import type { Node, Span } from '../syntax';
import type { Exports, Topic } from './exports';
import type { Mention, OutlineItem, RenamePlan, RenameRequest, Tree } from './names';
import type { Offer, Slot } from './offers';
import type { Project } from './project';
import type { Rendered } from './rendering';
import type { Finding, Rule, RuleInfo } from './rule';
import type { Schema } from './schema/schema';
import { cached, type Source } from './source';
import { type Gap } from './coverage';
import { type Guesses, type TemplateUse } from './template-uses';

export interface Embedded {
  readonly kind: string;
  readonly source: Source;
}

/** What completion and hover need to know of a document. */
export interface Guide {
  readonly schema: Schema;
  /** Keys match in any letter case. */
  readonly foldsCase?: boolean;
  /** `{{ x }}` may stand unquoted. */
  readonly templates?: boolean;
  /** From a place's path in the document to its path in the schema, where the schema describes only parts. */
  rebase?(path: readonly (string | number)[], root: Node | undefined): readonly (string | number)[] | undefined;
  /** Where the document starts, if it is a part of its text. */
  readonly rootStart?: number | undefined;
  /** The text is an INI inventory, whose variables the schema's groups describe. */
  readonly ini?: boolean;
  /** The names that the workspace has for a place. */
  offers?(slot: Slot): Iterable<Offer>;
}

/** What a hover says of a place. */
export interface Note {
  readonly at: Span;
  readonly markdown: string;
}

interface FormatBase {
  readonly kind: string;
  /** What a user calls such a file. */
  readonly title: string;
  /** A file has at most one owner, and any number of context formats, which read only the parts that they know. */
  readonly role: 'owner' | 'context';
  /** Its files can hold a node's settings, and so get the findings of the rules that compare nodes. */
  readonly feedsMesh?: boolean;
  /** Set where people keep such files as Jinja templates, which are then checked as they are rendered. */
  readonly asTemplate?: {
    /** Whether a file's content shows that it is one, whatever its name. */
    isEvident(file: Source): boolean;
    readonly guesses?: Guesses;
    /** What reads the results, where this format cannot. */
    readonly results?: Format;
  };
  /** Where a rule's example goes unless it names its file. */
  readonly exampleFile: string;
  /** By content first. It may ask about files and folders, but not for documents or exports. */
  recognise(file: Source, project: Project): boolean;
  /** A likely name alone gets completion, but no findings. */
  likelyName?(path: string): boolean;
  /** Whether a file with a likely name, which is not recognised, is surely something else and no damaged one of ours. */
  isPlainlyOther?(file: Source): boolean;
  /** Whether such a file may describe nodes, where only some of the format's files do. */
  mentionsMesh?(file: Source): boolean;
  guide?(source: Source, project: Project): Guide | undefined;
  /** The tasks, among this format's files, that render a template. */
  usesOfTemplate?(template: Source, project: Project): readonly TemplateUse[];
  /** A name's mentions in files that the index leaves out, such as a template that ends in `.py`. */
  mentionsBeyondIndex?(mention: Mention, tree: Tree, project: Project): readonly Mention[];
}

export interface FormatDefinition<Model> extends FormatBase {
  /** Pure, so that it is cached for as long as the text stands. */
  read(source: Source): Model;
  /** The model as other files change it, such as a program's own settings. All that is given the project gets this one. */
  inProject?(model: NoInfer<Model>, project: Project): NoInfer<Model>;
  /** False for a document in which the rules have nothing to judge. It does not count as checked. */
  isChecked?(model: NoInfer<Model>, project: Project): boolean;
  readonly rules: readonly Rule<NoInfer<Model>>[];
  readonly exports?: { readonly [T in Topic]?: (model: NoInfer<Model>, project: Project) => Iterable<Exports[T]> };
  embedded?(model: Model): Iterable<Embedded>;
  /** The files that a tool takes in when it renders this one. Such a file is not rendered by itself. */
  inputs?(model: NoInfer<Model>, project: Project): Iterable<string>;
  /** What that tool makes of it. This may ask for written documents, but not for rendered ones. */
  render?(model: NoInfer<Model>, project: Project): Rendered;
  /** The parts of the document that the rules could not examine. */
  gaps?(model: NoInfer<Model>, project: Project): Iterable<Gap>;
  /** The installer that the document was taken to be for. */
  installer?(model: NoInfer<Model>, project: Project): string | undefined;
  /** Whether its comments follow the rules of INI, and not those of YAML. */
  isIni?(model: NoInfer<Model>): boolean;
  /** What the project says of a place, beyond its schema. */
  note?(model: NoInfer<Model>, offset: number, project: Project): Note | undefined;
  outline?(model: NoInfer<Model>): readonly OutlineItem[];
  /** Nothing for a kind of name that it cannot rename. */
  planRename?(model: NoInfer<Model>, request: RenameRequest, project: Project): RenamePlan | undefined;
}

export interface Check {
  readonly rule: RuleInfo;
  run(project: Project): Iterable<Finding>;
}

/** A source as one format reads it. */
export interface Document {
  readonly format: Format;
  readonly source: Source;
  readonly checks: readonly Check[];
  readonly embedded: readonly Embedded[];
  readonly isIni: boolean;
  isChecked(project: Project): boolean;
  gaps(project: Project): Iterable<Gap>;
  inputs(project: Project): Iterable<string>;
  render(project: Project): Rendered | undefined;
  installer(project: Project): string | undefined;
  noteAt(offset: number, project: Project): Note | undefined;
  outline(): readonly OutlineItem[];
  planRename(request: RenameRequest, project: Project): RenamePlan | undefined;
  exported<T extends Topic>(topic: T, project: Project): Iterable<Exports[T]>;
}

/** A format with its model's type hidden, so that all fit in one list. */
export interface Format extends FormatBase {
  readonly rules: readonly RuleInfo[];
  readonly topics: readonly Topic[];
  /** Its documents may hold others. */
  readonly embeds: boolean;
  /** A tool makes other documents of its files. */
  readonly renders: boolean;
  open(source: Source): Document;
}

export function defineFormat<Model>(definition: FormatDefinition<Model>): Format {
  const format: Format = {
    ...definition,
    topics: Object.keys(definition.exports ?? {}) as Topic[],
    embeds: definition.embedded !== undefined,
    renders: definition.render !== undefined,
    open: cached((source): Document => {
      const model = definition.read(source);
      const modelIn = (project: Project): Model => definition.inProject?.(model, project) ?? model;
      return {
        format,
        source,
        checks: definition.rules.map((rule) => ({ rule, run: (project) => rule.check(modelIn(project), project) })),
        embedded: [...(definition.embedded?.(model) ?? [])],
        isIni: definition.isIni?.(model) ?? false,
        isChecked: (project) => definition.isChecked?.(model, project) ?? definition.rules.length > 0,
        gaps: (project) => definition.gaps?.(modelIn(project), project) ?? [],
        inputs: (project) => definition.inputs?.(model, project) ?? [],
        render: (project) => definition.render?.(model, project),
        installer: (project) => definition.installer?.(modelIn(project), project),
        noteAt: (offset, project) => definition.note?.(modelIn(project), offset, project),
        outline: () => definition.outline?.(model) ?? [],
        planRename: (request, project) => definition.planRename?.(modelIn(project), request, project),
        exported: (topic, project) => definition.exports?.[topic]?.(modelIn(project), project) ?? [],
      };
    }),
  };
  return format;
}
