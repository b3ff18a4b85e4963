import { commands, Range, window, workspace, type CodeAction } from 'vscode';
import type { FixAllKind } from '../../server/src/protocol';
import type { LanguageServer } from './language-server';
import { Refusal, tell } from './ui';

const KIND: FixAllKind = 'source.fixAll.meshwright';

/** Applies the safe fixes of the active file. The editor's own command would show the kind's id where there are none. */
export async function fixAll(language: LanguageServer): Promise<void> {
  const document = window.activeTextEditor?.document;
  if (!document) throw new Refusal('Open the file first.');
  await language.client();
  const { uri, version } = document;
  const [action] = await commands.executeCommand<CodeAction[]>(
    'vscode.executeCodeActionProvider',
    uri,
    new Range(0, 0, 0, 0),
    KIND,
  );
  if (document.version !== version) throw new Refusal('The file changed meanwhile, so nothing was fixed. Try again.');
  if (!action?.edit) {
    tell('Nothing in this file has a safe fix. A fix that involves a guess is offered at its finding, as a Quick Fix.');
    return;
  }
  if (!(await workspace.applyEdit(action.edit))) throw new Refusal('The editor could not apply the change.');
}
