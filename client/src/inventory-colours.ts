import { languages, window, workspace, type Disposable, type TextDocument } from 'vscode';
import { INVENTORY_LANGUAGE } from './candidates';
import type { LanguageServer } from './language-server';
import { soon } from './ui';

/**
 * Gives our language to an INI inventory that has none, such as `hosts`. Only its content tells it from a YAML
 * inventory or from /etc/hosts, so package.json cannot do this. A file that has any other language keeps it.
 */
export function colourInventories(language: LanguageServer): Disposable[] {
  // A document that is plain text a second time was made so by the user.
  const coloured = new WeakSet<TextDocument>();
  const lacksLanguage = (document: TextDocument): boolean =>
    document.uri.scheme === 'file' &&
    document.languageId === 'plaintext' &&
    !coloured.has(document) &&
    !isSetToPlainText(document);

  const update = soon(async () => {
    if (!language.isStarted) return;
    for (const { document } of window.visibleTextEditors) {
      if (!lacksLanguage(document)) continue;
      const found = await language.request('meshwright/recognition', { uri: document.uri.toString() });
      const isRecognised = found.isIniInventory && found.name !== undefined;
      // Another extension may have given it a language while the server answered.
      if (!isRecognised || !lacksLanguage(document)) continue;
      coloured.add(document);
      await languages.setTextDocumentLanguage(document, INVENTORY_LANGUAGE);
    }
  });
  return [window.onDidChangeVisibleTextEditors(update), language.onDidCheck(update)];
}

function isSetToPlainText(document: TextDocument): boolean {
  const associations = workspace.getConfiguration('files').get<Record<string, string>>('associations', {});
  return Object.entries(associations).some(([written, languageId]) => {
    // The editor matches a pattern that has no slash with the file's name alone.
    const pattern = written.includes('/') ? written : `**/${written}`;
    return languageId === 'plaintext' && languages.match({ pattern }, document) > 0;
  });
}
