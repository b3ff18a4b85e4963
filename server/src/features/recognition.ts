import { addPair, insert, SETTINGS_FILE, type Fix, type Project, type Source } from '../core';
import { profileNameOf } from '../formats/inventory';
import type { Recognised } from '../protocol';
import { child, lineStart, nextLineStart, span } from '../syntax';
import { FORMATS, MODELINE, recognition, toFileFix, type FileFix, type Workspace } from '../workspace';
import { cursorsAt } from './cursor';
import { isJson, settingsSection } from './settings-file';

const NAMES: Partial<Record<string, string>> = {
  receptor: 'receptor configuration',
  pod: 'container-group pod spec',
  inventory: 'inventory',
  'inventory-vars': 'inventory variables',
  operator: 'AWX operator resource',
  awx: 'AWX configuration as code',
  ansible: 'playbook or role',
  config: 'Meshwright settings',
};

const BY = {
  modeline: 'Its "meshwright: kind" comment says so.',
  setting: `"kinds" in ${SETTINGS_FILE} says so.`,
  reference: 'Another file refers to it.',
  content: 'Recognised by its content.',
};

const CHOICES = ['receptor', 'pod', 'inventory', 'inventory-vars'].map((kind) => ({ kind, name: NAMES[kind] ?? kind }));

/** How a file is read, or why it is not. */
export function describeRecognition(workspace: Workspace, path: string): Recognised {
  const { by } = workspace.ask(recognition, path);
  const documents = workspace.documents(path);
  const checked = documents.filter(({ checks }) => checks.length > 0);
  const names = [
    ...new Set((checked.length > 0 ? checked : documents).map(({ format }) => NAMES[format.kind] ?? format.kind)),
  ];
  const profile = documents.some(({ format }) => format.kind.startsWith('inventory')) && profileNameOf(workspace, path);
  const likely = FORMATS.find((format) => format.likelyName?.(path));
  const whyNot = [
    workspace.settings(path).ignored && `"ignore" in ${SETTINGS_FILE} lists it.`,
    workspace.whyUnreadable(path) === 'too-large' && 'It is over 20 MB.',
    workspace.whyUnreadable(path) === 'private-key' && 'A file that is named like a private key is never read.',
    by !== 'content' && BY[by],
    likely && `Its name suggests a ${NAMES[likely.kind] ?? ''}, so it gets completion. Its content does not, so far.`,
  ].find(Boolean);
  const how = checked.length > 0 ? BY[by] : 'It is read only for the names that it defines and uses.';
  return {
    name: names.length > 0 ? names.join(', ') + (profile ? ` for ${profile}` : '') : undefined,
    reason: names.length > 0 ? how : whyNot ? whyNot : 'Its content is none of the formats that Meshwright knows.',
    choices: [...CHOICES, { kind: 'none', name: 'none of these: do not check it' }],
    isIniInventory: cursorsAt(workspace, path, 0).some(({ guide }) => guide?.ini),
  };
}

/** Says what a file is, in a comment. With no kind, leaves that to its content again. */
export function chooseKind(project: Project, source: Source, kind: string | undefined): FileFix | undefined {
  const { text } = source;
  const line = kind === undefined ? '' : `# meshwright: kind ${kind}\n`;
  const old = MODELINE.exec(text)?.index;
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
