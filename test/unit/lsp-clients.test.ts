import { describe, expect, test } from 'vitest';
import { startServer } from '../support/lsp';

const MISSPELT = '- tcp_lis$0tener:\n    port: 1\n- control-service:\n';
const LITERALS = { codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } } };

const declaring = (capabilities: object, fixture: string, path?: string) =>
  startServer(fixture, path, { capabilities });
const actionsOf = (server, only?: string[]) => server.atCursor('codeAction', { context: { diagnostics: [], only } });

describe('an editor that declares nothing', () => {
  test('is offered no option that it did not ask for', async () => {
    const { offered } = await declaring({}, MISSPELT);
    expect(offered).toMatchObject({ renameProvider: true, documentSymbolProvider: true });
    expect(offered.codeActionProvider).toBeUndefined();
    expect((await startServer(MISSPELT)).offered.renameProvider).toEqual({ prepareProvider: true });
  });

  test('gets plain text, in which a value keeps its own marks', async () => {
    const server = await declaring({}, "[web]\nweb1 no$0te='**`a`**'\n", 'hosts.ini');
    const { contents } = await server.atCursor('hover');
    expect(contents.kind).toBe('plaintext');
    expect(contents.value).toContain('For web1:');
    expect(contents.value).toContain('**`a`**');
  });

  test('gets completions without Markdown, snippets or a mode of insertion', async () => {
    const server = await declaring({}, '- local-only:\n- tcp-l$0\n');
    const item = (await server.atCursor('completion')).find(({ label }) => label === 'tcp-listener');
    expect(item.documentation).toMatch(/^tcp-listener · /);
    expect(item.textEdit.newText).toBe('tcp-listener:\n    port: 27199');
    expect(item.insertTextMode).toBeUndefined();
  });

  test('gets a flat outline, with the first kinds of symbol', async () => {
    const inventory = await declaring({}, '[web]\nweb1$0\n', 'hosts.ini');
    expect(await inventory.atCursor('documentSymbol')).toMatchObject([
      { name: 'web', location: { uri: inventory.uri('hosts.ini') } },
      { name: 'web1', containerName: 'web' },
    ]);
    const receptor = await declaring({}, '- local-only:$0\n');
    expect(await receptor.atCursor('documentSymbol')).toMatchObject([{ kind: 7 }]);
  });

  test('gets findings without links, related places or tags', async () => {
    const fixture = '#- a.conf\n- node: {id: a}\n- tcp-listener: {port: 1}\n- control-service:\n';
    const peer = '#- b.conf\n- node: {id: b}\n- tcp-peer: {address: "a:2"}\n- control-service:\n';
    const keysOf = async (server) => Object.keys((await server.shows('b.conf', ['mesh/no-listener'])).diagnostics[0]);
    const always = ['range', 'severity', 'source', 'code', 'message'];
    expect(await keysOf(await declaring({}, fixture + peer))).toEqual(always);
    expect(await keysOf(await startServer(fixture + peer))).toEqual([
      ...always,
      'codeDescription',
      'relatedInformation',
    ]);
  });
});

describe('code actions', () => {
  test('are commands that apply their edit, where an editor takes no literals', async () => {
    const server = await declaring({ workspace: { applyEdit: true } }, MISSPELT);
    const edits = [];
    server.connection.onRequest('workspace/applyEdit', ({ edit }) => ({ applied: edits.push(edit) > 0 }));
    const [action] = await actionsOf(server);
    expect(Object.keys(action)).toEqual(['title', 'command', 'arguments']);
    expect(server.offered.executeCommandProvider.commands).toEqual([action.command]);
    await server.request('workspace/executeCommand', action);
    expect(server.applyAll(edits[0]).get('receptor.conf')).toContain('- tcp-listener:');
  });

  test.each([
    ['create', '#- container-group.json\n{"spec": {"node$0selector": {}}}\n'],
    ['rename', '#- hosts.ini\n[webservers]\nweb1 ansible_host=a\n#- group_vars/webserver.yml\n$0a: 1\n'],
  ])('that %s a file go only to an editor that can', async (operation, fixture) => {
    const operationsFor = async (workspaceEdit) => {
      const actions = await actionsOf(
        await declaring({ textDocument: LITERALS, workspace: { workspaceEdit } }, fixture),
      );
      expect(actions).not.toEqual([]);
      return actions.flatMap(({ edit }) => edit.documentChanges ?? []).map(({ kind }) => kind);
    };
    expect(await operationsFor({ resourceOperations: [operation] })).toContain(operation);
    expect(await operationsFor({ documentChanges: true })).toEqual([]);
    expect(await operationsFor(undefined)).toEqual([]);
  });

  test.each([
    [
      ['quickfix', 'source'],
      ['quickfix', 'source.fixAll.meshwright'],
    ],
    [[''], ['quickfix', 'source.fixAll.meshwright']],
    [['source.fixAll'], ['source.fixAll.meshwright']],
    [undefined, ['quickfix']],
    [['refactor', 'source.fix'], []],
  ])('for only %j are of the kinds %j', async (only, kinds) => {
    const actions = await actionsOf(await startServer(MISSPELT), only);
    expect([...new Set(actions.map(({ kind }) => kind))]).toEqual(kinds);
  });
});
