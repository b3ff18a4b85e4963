import { basename, dirname, extname } from 'pathe';
import {
  groupBy,
  isEncrypted,
  isVendored,
  loadAnsible,
  roleOf,
  sourcesOfKind,
  type Mention,
  type Project,
  type Source,
  type TreeEntry,
} from '../../../core';
import { isTemplate, toJson, type Value } from '../../../syntax';
import { loadedFiles } from '../binder/definitions';
import { memberMentions, peerAssignments, peerMentions } from '../binder/mentions';
import { passagesOfVariable, wholeFile, type Passage } from '../binder/passage';
import { isAnsibleFile, isTemplateFile, readAnsibleFile, readTemplateFile } from '../binder/playbook';
import { passagesOf } from '../binder/plays';
import { firstFailureIn, type HoldsVariables } from '../model';
import { isInventoryTemplate } from '../opaque';
import { readInventoryFile } from '../read';
import { readVarsFile } from '../vars-file';
import { realPath } from './moves';

/** One file, as far as the binder understands it. */
export interface Reading {
  /** The file that holds the text. For a link it is the link's target. */
  readonly source: Source;
  /** Its strings. They are made on demand, since a large inventory has very many. */
  passages(): Iterable<Passage>;
  /** The groups and hosts of an inventory's own structure. */
  readonly mentions: readonly Mention[];
  /** Its text outside the passages and the mentions is comments and names of variables, and so selects no host. */
  readonly isUnderstood: boolean;
  readonly isVendored: boolean;
}

type Content = Pick<Reading, 'passages' | 'mentions' | 'isUnderstood'>;

/** Programs write these, and nothing in them is run. */
const RECORDS = new Set(['.log', '.lock', '.retry', '.map', '.svg']);
const PROSE = new Set(['.md', '.rst', '.adoc', '.txt', '.html', '.css']);

const NOTHING: Content = { passages: () => [], mentions: [], isUnderstood: true };
const NOT_UNDERSTOOD: Content = { ...NOTHING, isUnderstood: false };

/** Every text file of the project, whether or not it is indexed. */
export function readingsOf(project: Project, tree: readonly TreeEntry[]): Reading[] {
  const loaded = new Set(
    sourcesOfKind(project, 'ansible').flatMap((source) => loadedFiles(readAnsibleFile(source), project)),
  );
  const readings = tree.flatMap((entry): Reading[] => {
    const file = entry.isDirectory || RECORDS.has(extname(entry.path)) ? undefined : project.file(entry.path);
    if (!file || file.text.includes('\0')) return [];
    const source = project.file(realPath(project, entry.path)) ?? file;
    // The target has unsaved changes, which its own reading sees.
    if (source.text !== file.text) return [];
    const content = contentOf(project, file, entry, loaded);
    return [{ ...content, source, isVendored: isVendored(project, source.path) }];
  });
  // A link's name may tell what a file is, where the file's own name does not.
  return [...groupBy(readings, ({ source }) => source).values()].flatMap((same) => {
    const understood = same.filter(({ isUnderstood }) => isUnderstood);
    return understood.length > 0 ? understood : same;
  });
}

function contentOf(project: Project, file: Source, entry: TreeEntry, loaded: ReadonlySet<Source>): Content {
  if (isEncrypted(file)) return NOTHING;
  const kinds = project.documents(file.path).map(({ format }) => format.kind);
  if (kinds.includes('inventory') && !isInventoryTemplate(file)) return inventoryContent(project, file);
  if (kinds.includes('inventory-vars') || (loaded.has(file) && !kinds.includes('ansible'))) {
    const vars = readVarsFile(file);
    return variablesContent(project, vars, [], !vars.broken && vars.faults.length === 0);
  }
  if (isTemplateFile(file, project.root)) return { ...NOTHING, passages: () => passagesOf(readTemplateFile(file)) };
  // Ansible also runs a file that the settings keep from our checks.
  if (isAnsibleFile(file)) {
    const isUnderstood = loadAnsible(file).problems.length === 0;
    return { passages: () => passagesOf(readAnsibleFile(file)), mentions: [], isUnderstood };
  }
  const isMereText = PROSE.has(extname(file.path)) || isCopiedToHosts(file.path) || entry.isIgnoredByGit;
  return isMereText ? { ...NOTHING, passages: () => [wholeFile(file, 'text', false)] } : NOT_UNDERSTOOD;
}

function isCopiedToHosts(path: string): boolean {
  const role = roleOf(path);
  return role !== undefined && basename(dirname(role)) === 'roles' && path.startsWith(`${role}/files/`);
}

function inventoryContent(project: Project, source: Source): Content {
  const file = readInventoryFile(source);
  if (file.syntax === 'opaque') return NOT_UNDERSTOOD;
  const isUnderstood = !file.broken && !firstFailureIn(file);
  return variablesContent(project, file, memberMentions(file), isUnderstood);
}

function variablesContent(
  project: Project,
  file: HoldsVariables,
  members: readonly Mention[],
  isUnderstood: boolean,
): Content {
  const peers = new Set(peerAssignments(file, project).filter(({ value }) => !isTemplated(value)));
  return {
    *passages() {
      for (const assignment of file.assignments) if (!peers.has(assignment)) yield* passagesOfVariable(assignment);
    },
    mentions: [...members, ...peerMentions([...peers])],
    isUnderstood,
  };
}

const isTemplated = (value: Value): boolean => isTemplate(JSON.stringify(toJson(value)));
