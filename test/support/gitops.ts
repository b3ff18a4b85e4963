import { complete, hover, renderedViewsOf } from '../../server/src/features';
import { rangeOf } from '../../server/src/workspace';
import { applyFix, diagnosticsOf, parseFixture, relative, ROOT, workspaceOf } from './workspace';

export const indent = (text: string, width: number) => text.replace(/^(?=.)/gm, ' '.repeat(width));

export const awx = (spec: string, name = 'awx') =>
  `apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: ${name}\nspec:\n${indent(spec, 2)}\n`;

export const hop = (spec: string) =>
  `apiVersion: awx.ansible.com/v1alpha1\nkind: AWXMeshIngress\nmetadata:\n  name: inbound\nspec:\n${indent(spec, 2)}\n`;

/** All that is said of a fixture. Each finding and gap starts with its file and line. */
export function examine(fixture: string) {
  const { workspace } = parseFixture(fixture);
  const where = (place) => `${relative(place.source.path)}:${rangeOf(place).start.line + 1}`;
  const coverage = workspace.paths().map((path) => workspace.coverage(path));
  return {
    findings: diagnosticsOf(workspace).map((each) => `${where(each)} ${each.rule}`),
    messages: diagnosticsOf(workspace).map(({ message }) => message),
    gaps: coverage.flatMap(({ gaps }) => gaps.map((gap) => `${where(gap)} ${gap.reason}`)),
    checked: coverage.filter(({ kind }) => kind).map(({ path }) => relative(path)),
  };
}

export const rendered = (fixture: string, path: string) =>
  renderedViewsOf(parseFixture(fixture).workspace, `${ROOT}/${path}`)
    .map(({ text }) => text)
    .join('');

/** The files after the first fix of the first finding, which must leave nothing to report. Nothing if it has none. */
export function fixed(fixture: string) {
  const { workspace, files } = parseFixture(fixture);
  const [fix] = diagnosticsOf(workspace)[0].fixes;
  if (!fix) return undefined;
  const after = applyFix(files, fix);
  const [left] = diagnosticsOf(workspaceOf(after));
  if (left) throw new Error(`After the fix: ${left.message}`);
  return Object.fromEntries([...after].filter(([path, text]) => files.get(path) !== text));
}

export function atCursor(fixture: string) {
  const { workspace, cursor } = parseFixture(fixture);
  return {
    labels: complete(workspace, cursor.path, cursor.offset).items.map(({ label }) => label),
    hover: hover(workspace, cursor.path, cursor.offset)?.markdown,
  };
}
