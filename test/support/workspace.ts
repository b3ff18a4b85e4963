import { expect } from 'vitest';
import { applyEdits, exampleFiles } from '../../server/src/core';
import { rangeOf, Workspace, type Disk } from '../../server/src/workspace';

export const ROOT = '/project';

/** A disk whose files are a map from relative path to content. The test may change the map. */
export function memoryDisk(files: Map<string, string | Uint8Array>, root = ROOT): Disk {
  return {
    read(path) {
      const content = path.startsWith(`${root}/`) ? files.get(path.slice(root.length + 1)) : undefined;
      return content === undefined ? 'missing' : Buffer.from(content);
    },
    list(folder) {
      const below = [...files.keys()].map((path) => `${root}/${path}`).filter((path) => path.startsWith(`${folder}/`));
      const parts = below.map((path) => path.slice(folder.length + 1).split('/'));
      const entries = new Map(
        parts.map(([name, more]) => [name, { name, isDirectory: more !== undefined, isLink: false }]),
      );
      return entries.size > 0 || folder === root ? [...entries.values()] : undefined;
    },
  };
}

export const workspaceOf = (files) =>
  new Workspace(memoryDisk(files instanceof Map ? files : new Map(Object.entries(files))), ROOT);

export const allDiagnosticsOf = (workspace: Workspace) =>
  workspace.paths().flatMap((path) => workspace.diagnostics(path));

/** Most fixtures leave TLS out to be short, so the notes on what is open to misuse have tests of their own. */
export const diagnosticsOf = (workspace: Workspace) =>
  allDiagnosticsOf(workspace).filter(({ rule }) => !rule.startsWith('security/'));

export const isLoud = ({ severity }) => severity === 'error' || severity === 'warning';

export const relative = (path: string) => path.slice(ROOT.length + 1);

const MARK = /^#( *)(\^+|<) (error|warning|information|hint)(?:: (.*))?$/;

/**
 * `#- path` starts a file. A line `#  ^^^ error: text` marks a range of the line above, and `#< error: text` its
 * first column. `$0` is the cursor. Marks are removed before parsing.
 */
export function parseFixture(fixture: string, defaultPath = 'receptor.conf') {
  const files = new Map<string, string>();
  const marks = [];
  let cursor: { path: string; offset: number };
  for (const [path, text] of exampleFiles(fixture, defaultPath)) {
    const lines = [];
    for (const line of text.split('\n')) {
      const [, gap, carets, severity, message = ''] = MARK.exec(line) ?? [];
      if (!severity) lines.push(line);
      else {
        const range = carets === '<' ? { column: 0 } : { column: gap.length + 1, length: carets.length };
        marks.push({ path, line: lines.length - 1, ...range, severity, message: expect.stringContaining(message) });
      }
    }
    const content = lines.join('\n');
    if (content.includes('$0')) cursor = { path: `${ROOT}/${path}`, offset: content.indexOf('$0') };
    files.set(path, content.replace('$0', ''));
  }
  return { files, marks, cursor, workspace: workspaceOf(files) };
}

/** The marks must be all the errors and warnings there are, so a fixture without marks proves silence. */
export function check(fixture: string, defaultPath?: string) {
  const { workspace, marks } = parseFixture(fixture, defaultPath);
  const found = diagnosticsOf(workspace).map((diagnostic) => {
    const { start } = rangeOf(diagnostic);
    const { source, at, severity, message } = diagnostic;
    return {
      path: relative(source.path),
      line: start.line,
      column: start.character,
      length: at.end - at.start,
      severity,
      message,
    };
  });
  const isMarked = ({ path, line, severity }) =>
    marks.some((mark) => mark.path === path && mark.line === line && mark.severity === severity);
  const order = (a, b) => a.path.localeCompare(b.path) || a.line - b.line || a.column - b.column;
  expect(found.filter((each) => isLoud(each) || isMarked(each)).sort(order)).toMatchObject(marks.sort(order));
}

/** The files after a fix. */
export function applyFix(files: Map<string, string>, fix) {
  const result = new Map(files);
  for (const source of new Set(fix.edits.map((edit) => edit.source))) {
    const { path, text, encoding } = source as { path: string; text: string; encoding: string };
    const own = fix.edits.filter((edit) => edit.source === source);
    result.set(relative(path), (encoding === 'utf-8-bom' ? '\ufeff' : '') + applyEdits(text, own));
  }
  if (fix.create) result.set(relative(fix.create.path), fix.create.text);
  for (const [path, text] of fix.rename ? [...result] : []) {
    const from = relative(fix.rename.from);
    if (path !== from && !path.startsWith(`${from}/`)) continue;
    result.delete(path);
    result.set(relative(fix.rename.to) + path.slice(from.length), text);
  }
  return result;
}

/** Applies the fix whose title has `title`. `after` lists the files that it changes. */
export function checkFix(before: string, title: string, after: string, defaultPath?: string) {
  const { workspace, files } = parseFixture(before, defaultPath);
  const fixes = diagnosticsOf(workspace).flatMap((diagnostic) => diagnostic.fixes);
  const fix = fixes.find((each) => each.title.includes(title));
  expect(fix, `among ${fixes.map((each) => each.title).join('; ')}`).toBeDefined();
  const changed = [...applyFix(files, fix)].filter(([path, text]) => files.get(path) !== text);
  expect(new Map(changed)).toEqual(parseFixture(after, defaultPath).files);
}
