import {
  embedString,
  holdsOnlyObjects,
  renderedOffsetOf,
  renderingOf,
  templatedYamlOf,
  yamlHeldBy,
  yamlOf,
  type Document,
  type Format,
  type Guide,
  type Project,
  type Source,
} from '../core';
import { FORMATS, renderedFrom } from '../workspace';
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

function offsetIn(source: Source, path: string, fileOffset: number): number | undefined {
  const { embedding, rendering } = source;
  if (rendering) return renderedOffsetOf(rendering, (origin) => offsetIn(origin, path, fileOffset));
  if (!embedding) return source.path === path ? fileOffset : undefined;
  const outer = offsetIn(embedding.host, path, fileOffset);
  return outer === undefined ? undefined : embedding.fromHost(outer);
}

function cursorsIn(project: Project, documents: readonly Document[], path: string, fileOffset: number): Cursor[] {
  return documents.toReversed().flatMap((document): Cursor[] => {
    const { source, format } = document;
    const offset = offsetIn(source, path, fileOffset);
    return offset === undefined ? [] : [{ source, offset, format, document, guide: format.guide?.(source, project) }];
  });
}

/** The position in the first rendered text that has it as it is written, and in the documents inside that text. */
function renderedCursorsAt(project: Project, path: string, fileOffset: number): Cursor[] {
  const documents = renderedFrom(project, path).filter((document) => !holdsOnlyObjects([document]));
  const holder = documents.find(({ source }) => offsetIn(source, path, fileOffset) !== undefined);
  const own = documents.filter(({ source }) => holder && renderingOf(source) === renderingOf(holder.source));
  return cursorsIn(project, own, path, fileOffset);
}

/** A position in each document that holds it, the innermost first. */
export function cursorsAt(project: Project, path: string, fileOffset: number): Cursor[] {
  // Other tools complete a plain manifest. It must not hide a resource or a pod spec in the same file.
  const documents = project.documents(path).filter((document) => !holdsOnlyObjects([document]));
  const rendered = project.isConsumed(path) ? renderedCursorsAt(project, path, fileOffset) : [];
  if (documents.length + rendered.length === 0) return cursorsByFileName(project, path, fileOffset);
  const written = cursorsIn(project, documents, path, fileOffset);
  // Jinja's tags spoil the tree of the written text. A manifest's own file is the better guide to its own text.
  const isTemplate = rendered.some(({ source }) => renderingOf(source)?.kind === 'template');
  if (isTemplate)
    return [...rendered, ...written.filter(({ guide }) => !guide || !rendered.some((each) => each.guide))];
  return [...written, ...rendered];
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
