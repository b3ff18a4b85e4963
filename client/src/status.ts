import { commands, Disposable, languages, LanguageStatusSeverity, window } from 'vscode';
import { SELECTOR } from './candidates';
import { register } from './commands';
import type { LanguageServer } from './language-server';
import { choose, Refusal, soon } from './ui';

async function chooseKind(language: LanguageServer): Promise<void> {
  const uri = window.activeTextEditor?.document.uri.toString();
  if (uri === undefined) throw new Refusal('Open the file first.');
  const { choices, reason } = await language.request('meshwright/recognition', { uri });
  const items = [
    ...choices.map(({ kind, name }) => ({ label: name.replace(/^./, (first) => first.toUpperCase()), chosen: kind })),
    { label: 'Go by its content', chosen: undefined },
  ];
  const { chosen } = await choose('What Is This File?', items, reason);
  const edit = await language.request('meshwright/chooseKind', { uri, kind: chosen });
  if (edit) await language.apply(edit);
}

/** Says how the active file is read. It starts no server: that none runs is an answer too. */
export function registerStatus(language: LanguageServer): Disposable[] {
  const item = languages.createLanguageStatusItem('meshwright.kind', SELECTOR);
  item.name = 'Meshwright';
  item.command = { title: 'Change', command: 'meshwright.chooseKind' };
  const update = soon(async () => {
    const uri = window.activeTextEditor?.document.uri.toString();
    const found =
      uri !== undefined && language.isStarted ? await language.request('meshwright/recognition', { uri }) : undefined;
    item.text = `Meshwright: ${found?.name ?? 'not checked'}${found?.coverage === 'partial' ? ', checked in part' : ''}`;
    item.severity = found?.coverage === 'partial' ? LanguageStatusSeverity.Warning : LanguageStatusSeverity.Information;
    item.detail = found?.reason ?? 'Neither its name nor its text suggests a mesh file.';
    // Each line of an INI inventory may name a new host. package.json has Enter end it, not take a suggestion.
    await commands.executeCommand('setContext', 'meshwright.isIniInventory', found?.isIniInventory ?? false);
  });
  update();
  return [
    Disposable.from(item),
    window.onDidChangeActiveTextEditor(update),
    language.onDidCheck(update),
    ...register({ chooseKind: () => chooseKind(language) }),
  ];
}
