import { inFile, propertyOf, templatedYamlOf, yamlOf, type Guide, type Note, type Place, type Project } from '../core';
import { lineAt, slice, span } from '../syntax';
import { guidedCursorsAt, type Cursor } from './cursor';
import { describe } from './describe';
import { meshNote } from './mesh-notes';
import { locateScalar, schemaAt, variablesSchema } from './schema-path';

export interface Hover extends Place {
  readonly markdown: string;
}

const DIVIDER = '\n\n---\n\n';

export function hover(project: Project, path: string, offset: number): Hover | undefined {
  const fromMesh = meshNote(project, path, offset);
  const fromDocument = documentNote(project, path, offset);
  if (!fromMesh || !fromDocument) return fromMesh ?? fromDocument;
  return { ...fromMesh, markdown: fromMesh.markdown + DIVIDER + fromDocument.markdown };
}

function documentNote(project: Project, path: string, offset: number): Hover | undefined {
  for (const cursor of guidedCursorsAt(project, path, offset)) {
    const fromSchema = schemaNote(cursor);
    const fromFormat = cursor.document?.noteAt(cursor.offset, project);
    const at = (fromFormat ?? fromSchema)?.at;
    if (!at) continue;
    const texts = [fromSchema?.markdown, fromFormat?.markdown].filter((text) => text !== undefined);
    return { ...inFile({ source: cursor.source, at }), markdown: texts.join(DIVIDER) };
  }
  return undefined;
}

function schemaNote(cursor: Cursor): Note | undefined {
  const { guide } = cursor;
  if (!guide) return undefined;
  return guide.ini ? iniNote(cursor, guide) : yamlNote(cursor, guide);
}

function yamlNote({ source, offset }: Cursor, guide: Guide): Note | undefined {
  const yaml = guide.templates ? templatedYamlOf(source) : yamlOf(source);
  const located = locateScalar(yaml, offset, guide.rootStart);
  if (!located) return undefined;
  const { scalar, mapping } = located;
  // A bare item such as `- local-only` is a key without its colon.
  const isListItem = typeof located.path.at(-1) === 'number';
  const isBareKey = isListItem && schemaAt(guide, located.path, located)?.properties !== undefined;
  const path = mapping || isBareKey ? [...located.path, scalar.text] : located.path;
  const name = path.at(-1);
  const schema = schemaAt(guide, path, located);
  if (typeof name !== 'string' || !schema?.description) return undefined;
  const isRequired = schemaAt(guide, path.slice(0, -1), located)?.required?.includes(name) ?? false;
  return { at: scalar, markdown: describe(name, schema, isRequired) };
}

function iniNote({ source, offset }: Cursor, guide: Guide): Note | undefined {
  const line = lineAt(source.text, offset);
  for (const match of slice(source.text, line).matchAll(/\w+(?=\s*=)/g)) {
    const [name] = match;
    const start = line.start + match.index;
    const at = span(start, start + name.length);
    const schema = propertyOf(variablesSchema(guide), name);
    if (schema && at.start <= offset && offset <= at.end) return { at, markdown: describe(name, schema, false) };
  }
  return undefined;
}
