import {
  embedString,
  holdsOnlyObjects,
  templatedYamlOf,
  yamlHeldBy,
  yamlOf,
  type Document,
  type Format,
  type Guide,
  type Project,
  type Source,
} from '../core';
import { FORMATS } from '../workspace';
import { locateScalar, schemaAt } from './schema-path';

/** A position in one of the documents that hold it. */
export interface Cursor {
  readonly source: Source;
  readonly offset: number;
  readonly format: Format;
  readonly guide: Guide | undefined;
  /** This is absent where only the file's name suggests the format, and in YAML that a string holds. */
  readonly document: Document | undefined;
}

function offsetIn({ embedding }: Source, fileOffset: number): number | undefined {
  if (!embedding) return fileOffset;
  const outer = offsetIn(embedding.host, fileOffset);
  return outer === undefined ? undefined : embedding.fromHost(outer);
}

/** A position in each document that holds it, the innermost first. */
export function cursorsAt(project: Project, path: string, fileOffset: number): Cursor[] {
  // Other tools complete a plain manifest. It must not hide a resource or a pod spec in the same file.
  const documents = project.documents(path).filter((document) => !holdsOnlyObjects([document]));
  if (documents.length === 0) return cursorsByFileName(project, path, fileOffset);
  return documents.toReversed().flatMap((document): Cursor[] => {
    const { source, format } = document;
    const offset = offsetIn(source, fileOffset);
    return offset === undefined ? [] : [{ source, offset, format, document, guide: format.guide?.(source, project) }];
  });
}

/** A file that is not recognised yet, such as an empty receptor.conf, is completed as its name suggests. */
function cursorsByFileName(project: Project, path: string, offset: number): Cursor[] {
  const source = project.file(path);
  const { ignored, kind } = project.settings(path);
  if (!source || ignored || kind === 'none') return [];
  const format = FORMATS.find((each) => each.likelyName?.(path));
  if (!format) return [];
  return [{ source, offset, format, document: undefined, guide: format.guide?.(source, project) }];
}

/** The cursors for completion and hover, which also reach into a string that holds YAML but is no document. */
export function guidedCursorsAt(project: Project, path: string, fileOffset: number): Cursor[] {
  return cursorsAt(project, path, fileOffset).flatMap((cursor) => {
    const inner = cursorInString(cursor);
    return inner ? [inner, cursor] : [cursor];
  });
}

function cursorInString({ source, offset, format, guide }: Cursor): Cursor | undefined {
  if (!guide || guide.ini) return undefined;
  // The blank lines at the end of a block are no part of its scalar, so the search starts at the text before them.
  const textEnd = source.text.slice(0, offset).trimEnd().length;
  const yaml = guide.templates ? templatedYamlOf(source) : yamlOf(source);
  const located = locateScalar(yaml, textEnd, guide.rootStart);
  if (!located || located.mapping) return undefined;

  const { scalar } = located;
  const canHoldYaml = scalar.style === 'literal' || (scalar.style !== 'plain' && scalar.text !== '');
  const schema = canHoldYaml ? yamlHeldBy(schemaAt(guide, located.path, located)) : undefined;
  if (!schema) return undefined;
  const inner = embedString(source, scalar);
  const innerOffset = inner.embedding?.fromHost(offset);
  if (innerOffset === undefined) return undefined;
  return { source: inner, offset: innerOffset, format, document: undefined, guide: { schema, templates: true } };
}
