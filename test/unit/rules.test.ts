import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { reference } from '../../scripts/lib/reference';
import { catalogue } from '../../server/src/workspace';
import { allDiagnosticsOf, isLoud, workspaceOf } from '../support/workspace';

const documented = catalogue().filter(({ bad }) => bad !== '');

describe.each(documented)('$id', ({ id, severity, badFiles, goodFiles }) => {
  test('reports its bad example, and nothing else does', () => {
    const found = allDiagnosticsOf(workspaceOf(badFiles)).filter((each) => isLoud(each) || each.rule === id);
    expect(found.map((each) => `${each.rule} ${each.severity}`)).toEqual([`${id} ${severity}`]);
  });

  test('its good example is recognised, and clean', () => {
    const workspace = workspaceOf(goodFiles);
    expect(workspace.paths().flatMap((path) => workspace.documents(path))).not.toEqual([]);
    expect(allDiagnosticsOf(workspace).filter((each) => isLoud(each) || each.rule === id)).toEqual([]);
  });
});

test('only the rules that no short text can cause lack examples', () => {
  const without = catalogue().filter(({ bad, good }) => !bad || !good);
  expect(
    without
      .map(({ id }) => id)
      .filter((id) => !/^live\/|certificate|key-usage|pin-differs|public-keys|authorities|key-file/.test(id)),
  ).toEqual(['internal/crash', 'limit/file-size', 'limit/findings', 'limit/folders']);
});

test('docs/rules.md is current', () => {
  expect(readFileSync('docs/rules.md', 'utf8'), 'run "npm run docs"').toBe(reference());
});
