import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { condaTool } from '../../scripts/lib/tools';
import { CLI, folderWith, readFiles, run } from '../support/folders';

const STEPS = `
local function faults() return vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(0, { severity = 'ERROR' })) end
local function ask(method)
  return vim.lsp.buf_request_sync(0, 'textDocument/' .. method, vim.lsp.util.make_position_params(0, 'utf-16'), 20000)[1].result
end
vim.cmd.edit('nodes/exec1/receptor.conf')
vim.wait(30000, function() return #faults() > 0 end)
local seen = { before = faults() }
vim.api.nvim_win_set_cursor(0, { 19, 16 })
seen.hover, seen.definition = ask('hover'), ask('definition')
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == 'Dial port 27199' end })
vim.wait(30000, function() return #faults() == 0 end)
seen.after, seen.line = faults(), vim.api.nvim_get_current_line()
io.write(vim.json.encode(seen))
vim.cmd('qall!')
`;

test('Neovim, set up as the manual says, shows a fault that needs two files, and applies its fix', async () => {
  const setup = /```lua\n([^]*?)```/.exec(readFileSync('docs/other-editors.md', 'utf8'))[1];
  const home = folderWith({ 'init.lua': setup, 'steps.lua': STEPS });
  symlinkSync(CLI, join(home, 'meshwright'));
  const { out, err } = await run(
    join(condaTool('neovim'), 'bin/nvim'),
    ['--headless', '-n', '-u', join(home, 'init.lua'), '-S', join(home, 'steps.lua')],
    { cwd: folderWith(readFiles('examples')), env: { HOME: home, PATH: `${home}:${process.env.PATH}` } },
  );
  const seen = JSON.parse(out || JSON.stringify({ err }));
  expect(seen).toMatchObject({ before: ['mesh/no-listener'], after: [], line: '    address: hop1.example.com:27199' });
  expect(JSON.stringify(seen.hover)).toContain('hop1.example.com');
  expect(JSON.stringify(seen.definition)).toContain('hop1/receptor.conf');
});
