import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const SYNTAX = resolve(import.meta.dirname, '../../server/src/syntax');

/** What a module imports or re-exports at run time. `import type` is left out, since it loads nothing. */
function valueImportsOf(file: string): string[] {
  const source = ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest);
  const specifiers: string[] = [];
  for (const statement of source.statements) {
    const isValueImport =
      ts.isImportDeclaration(statement) && statement.importClause?.phaseModifier !== ts.SyntaxKind.TypeKeyword;
    const isValueExport = ts.isExportDeclaration(statement) && !statement.isTypeOnly;
    if (!isValueImport && !isValueExport) continue;
    const specifier = statement.moduleSpecifier;
    if (specifier && ts.isStringLiteral(specifier)) specifiers.push(specifier.text);
  }
  return specifiers;
}

/** Each module below a folder, with the modules below that folder that it imports. */
function importGraph(folder: string): Map<string, string[]> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  const files = new Set(names.map((name) => join(folder, name)));
  const graph = new Map<string, string[]>();
  for (const file of files) {
    const imported = valueImportsOf(file)
      .filter((specifier) => specifier.startsWith('.'))
      .map((specifier) => resolve(dirname(file), specifier))
      .flatMap((path) => [`${path}.ts`, join(path, 'index.ts')])
      .filter((path) => files.has(path))
      .map((path) => relative(folder, path));
    graph.set(relative(folder, file), imported);
  }
  return graph;
}

function circlesIn(graph: ReadonlyMap<string, readonly string[]>): string[] {
  const circles: string[] = [];
  const finished = new Set<string>();
  const visit = (file: string, importers: readonly string[]): void => {
    if (finished.has(file)) return;
    if (importers.includes(file)) {
      circles.push([...importers.slice(importers.indexOf(file)), file].join(' -> '));
      return;
    }
    for (const imported of graph.get(file) ?? []) visit(imported, [...importers, file]);
    finished.add(file);
  };
  for (const file of graph.keys()) visit(file, []);
  return circles;
}

// In a circle, one module runs before a module that it imports, and finds that module's constants undefined.
test('the modules of syntax import no values in a circle', () => {
  const graph = importGraph(SYNTAX);
  expect(graph.get('index.ts')).toContain('tree.ts');
  expect(circlesIn(graph)).toEqual([]);
});

test('a circle is named by its modules', () => {
  const graph = new Map(Object.entries({ a: ['b'], b: ['c'], c: ['b'] }));
  expect(circlesIn(graph)).toEqual(['b -> c -> b']);
});
