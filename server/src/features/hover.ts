import { inFile, propertyOf, templatedYamlOf, yamlOf, type Guide, type Note, type Place, type Project } from '../core';
import { lineAt, slice, span } from '../syntax';
import { cursorsAt, type Cursor } from './cursor';
import { describe } from './describe';
import { meshNote } from './mesh-places';
import { schemaAt, spotAt, variablesSchema } from './schema-path';

export interface Hover extends Place {
  readonly markdown: string;
}

const RULE = '\n\n---\n\n';

export function hover(project: Project, path: string, offset: number): Hover | undefined {
  const [fromMesh, own] = [meshNote(project, path, offset), documentNote(project, path, offset)];
  return fromMesh && own ? { ...fromMesh, markdown: fromMesh.markdown + RULE + own.markdown } : (fromMesh ?? own);
}

function documentNote(project: Project, path: string, offset: number): Hover | undefined {
  for (const cursor of cursorsAt(project, path, offset)) {
    const { guide, source } = cursor;
    const notes = [
      guide && (guide.ini ? iniNote(cursor, guide) : yamlNote(cursor, guide)),
      cursor.document?.noteAt(cursor.offset, project),
    ].filter((note) => note !== undefined);
    const at = notes.at(-1)?.at;
    if (at) return { ...inFile({ source, at }), markdown: notes.map(({ markdown }) => markdown).join(RULE) };
  }
  return undefined;
}

function yamlNote({ source, offset }: Cursor, guide: Guide): Note | undefined {
  const spot = spotAt(guide.templates ? templatedYamlOf(source) : yamlOf(source), offset, guide.rootStart);
  if (!spot) return undefined;
  const { scalar, mapping } = spot;
  // A bare item such as `- local-only` is a key without its colon.
  const isKey =
    mapping !== undefined ||
    (typeof spot.path.at(-1) === 'number' && schemaAt(guide, spot.path, spot)?.properties !== undefined);
  const path = isKey ? [...spot.path, scalar.text] : spot.path;
  const name = path.at(-1);
  const schema = schemaAt(guide, path, spot);
  if (typeof name !== 'string' || !schema?.description) return undefined;
  return {
    at: scalar,
    markdown: describe(name, schema, schemaAt(guide, path.slice(0, -1), spot)?.required?.includes(name) ?? false),
  };
}

function iniNote({ source, offset }: Cursor, guide: Guide): Note | undefined {
  const line = lineAt(source.text, offset);
  for (const { 0: name, index } of slice(source.text, line).matchAll(/\w+(?=\s*=)/g)) {
    const at = span(line.start + index, line.start + index + name.length);
    const schema = propertyOf(variablesSchema(guide), name);
    if (schema && at.start <= offset && offset <= at.end) return { at, markdown: describe(name, schema, false) };
  }
  return undefined;
}
