import { relative } from 'node:path';
import pLimit from 'p-limit';
import { Disposable, languages, workspace, type TextDocument, type Uri, type WorkspaceFolder } from 'vscode';
import type { PodSpecLanguage } from '../../server/src/protocol';
import { holdsLikelyFile, isLikelyFile } from './likely-files';

export const POD_SPEC_LANGUAGE: PodSpecLanguage = 'meshwright-pod-spec';
export const INVENTORY_LANGUAGE = 'meshwright-inventory';

const LANGUAGES = [
  'yaml',
  'ansible',
  'ini',
  'properties',
  'plaintext',
  'json',
  'jinja',
  'jinja-yaml',
  'ansible-jinja',
  INVENTORY_LANGUAGE,
  POD_SPEC_LANGUAGE,
];

const PATHS = [
  '**/*receptor*',
  '**/*.{conf,cfg,ini,j2,yml,yaml}',
  '**/{hosts,inventory}',
  '**/{hosts,inventory,inventories,group_vars,host_vars}/**',
];

/** A language id says nothing about what a file is, so the server gets all that might be ours, and decides. */
export const SELECTOR: { scheme: string; language?: string; pattern?: string }[] = [
  ...LANGUAGES.flatMap((language) => ['file', 'untitled'].map((scheme) => ({ scheme, language }))),
  ...PATHS.map((pattern) => ({ scheme: 'file', pattern })),
  { scheme: 'meshwright-live' },
];

function isCandidate(document: TextDocument): boolean {
  if (languages.match(SELECTOR, document) === 0) return false;
  return document.languageId === POD_SPEC_LANGUAGE || isLikelyFile(document.uri.path, document.getText());
}

/** Calls back when a file that may be ours is open or is in a folder of the workspace, now or later. */
export function watchForCandidates(onFound: () => void): Disposable {
  // A checkout reports thousands of files at once.
  const inTurn = pLimit(1);
  const considerOnDisk = (uri: Uri): void => {
    const root = workspace.getWorkspaceFolder(uri)?.uri.fsPath;
    if (root === undefined || uri.scheme !== 'file') return;
    void inTurn(async () => {
      if (await holdsLikelyFile(root, relative(root, uri.fsPath) || '.')) onFound();
    });
  };
  const considerFolder = ({ uri }: WorkspaceFolder): void => considerOnDisk(uri);
  const considerOpen = (document: TextDocument): void => {
    if (isCandidate(document)) onFound();
  };

  // The caller gets its disposable before the first call back.
  queueMicrotask(() => workspace.textDocuments.forEach(considerOpen));
  workspace.workspaceFolders?.forEach(considerFolder);
  const watcher = workspace.createFileSystemWatcher('**/*');
  return Disposable.from(
    watcher,
    watcher.onDidCreate(considerOnDisk),
    watcher.onDidChange(considerOnDisk),
    workspace.onDidChangeWorkspaceFolders(({ added }) => added.forEach(considerFolder)),
    workspace.onDidOpenTextDocument(considerOpen),
    workspace.onDidChangeTextDocument(({ document }) => considerOpen(document)),
    new Disposable(() => inTurn.clearQueue()),
  );
}
