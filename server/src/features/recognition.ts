import {
  addPair,
  count,
  insert,
  isJson,
  SETTINGS_FILE,
  settingsSection,
  withArticle,
  type Fix,
  type Project,
  type Source,
} from '../core';
import type { Recognised } from '../protocol';
import { child, lineStart, nextLineStart, span } from '../syntax';
import {
  FORMATS,
  likelyFormatOf,
  modelineOf,
  rangeOf,
  recognition,
  toFileFix,
  WHY_UNREADABLE,
  type FileFix,
  type Workspace,
} from '../workspace';
import { cursorsAt } from './cursor';

const BY = {
  modeline: 'Its "meshwright: kind" comment says so.',
  setting: `"kinds" in ${SETTINGS_FILE} says so.`,
  reference: 'Another file refers to it.',
  content: 'Recognised by its content.',
};

const CHOOSABLE_KINDS = ['receptor', 'pod', 'inventory', 'inventory-vars'];

const CHOICES = [
  ...FORMATS.filter(({ kind }) => CHOOSABLE_KINDS.includes(kind)).map(({ kind, title }) => ({ kind, name: title })),
  { kind: 'none', name: 'none of these: do not check it' },
];

/** How a file is read and how much of it is checked, or why it is not. */
export function describeRecognition(workspace: Workspace, path: string): Recognised {
  const { installer, gaps } = workspace.coverage(path);
  const documents = workspace.documents(path);
  const checked = documents.filter((document) => document.isChecked(workspace));
  const titles = new Set((checked.length > 0 ? checked : documents).map(({ format }) => format.title));
  const name = [...titles].join(', ') + (installer ? ` for ${installer}` : '');
  const skipped = gaps.find(({ isWholeFile }) => isWholeFile);
  const common = { choices: CHOICES, isIniInventory: cursorsAt(workspace, path, 0).some(({ guide }) => guide?.ini) };
  if (skipped) return { ...common, name: undefined, coverage: 'none', reason: skipped.reason };
  if (documents.length === 0)
    return { ...common, name: undefined, coverage: 'none', reason: whyNotRead(workspace, path) };
  if (checked.length === 0)
    return { ...common, name, coverage: 'none', reason: 'It is read only for the names that it defines and uses.' };

  const [gap] = gaps;
  if (!gap) return { ...common, name, coverage: 'full', reason: BY[workspace.ask(recognition, path).by] };
  const more = gaps.length > 1 ? ` The file has ${count(gaps.length - 1, 'more gap')}.` : '';
  return { ...common, name, coverage: 'partial', reason: `Line ${rangeOf(gap).start.line + 1}: ${gap.reason}${more}` };
}

function whyNotRead(workspace: Workspace, path: string): string {
  if (workspace.settings(path).ignored) return `"ignore" in ${SETTINGS_FILE} lists it.`;
  const why = workspace.whyUnreadable(path);
  if (why) return WHY_UNREADABLE[why];
  const { by } = workspace.ask(recognition, path);
  if (by !== 'content') return BY[by];
  const likely = likelyFormatOf(path);
  if (likely)
    return `Its name suggests ${withArticle(likely.title)}, so it gets completion. Its content does not, so far.`;
  return 'Its content is none of the formats that Meshwright knows.';
}

/** Says what a file is, in a comment. With no kind, leaves that to its content again. */
export function chooseKind(project: Project, source: Source, kind: string | undefined): FileFix | undefined {
  const { text } = source;
  const line = kind === undefined ? '' : `# meshwright: kind ${kind}\n`;
  const old = modelineOf(source)?.offset;
  const top = /^#(?:!|jinja2:)/.test(text) ? nextLineStart(text, 0) : 0;
  const edit =
    old === undefined ? insert(top, line) : { at: span(lineStart(text, old), nextLineStart(text, old)), text: line };
  const fix = isJson(source) ? inSettings(project, source, kind) : { edits: [edit] };
  return fix && toFileFix({ title: '', safe: false, ...fix }, source);
}

function inSettings(
  project: Project,
  { path }: Source,
  kind: string | undefined,
): Pick<Fix, 'edits' | 'create'> | undefined {
  const { pattern, text, node, edited, added } = settingsSection(project, path, 'kinds');
  const old = child(node, pattern);
  if (old)
    return edited({
      at: kind ? old : span(lineStart(text, old.start), nextLineStart(text, old.end)),
      text: kind ?? '',
    });
  if (!kind) return undefined;
  return node
    ? edited(addPair(text, node, JSON.stringify(pattern), kind))
    : added(`  ${JSON.stringify(pattern)}: ${kind}`);
}
