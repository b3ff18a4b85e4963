import type { Document, Format, Guide, Project, Source } from '../core';
import { FORMATS } from '../workspace';

/** A position, in the innermost document that holds it. */
export interface Cursor {
  readonly source: Source;
  readonly offset: number;
  readonly format: Format;
  readonly guide: Guide | undefined;
  /** Absent where only the file's name suggests the format. */
  readonly document: Document | undefined;
}

function offsetIn({ embedding }: Source, fileOffset: number): number | undefined {
  if (!embedding) return fileOffset;
  const outer = offsetIn(embedding.host, fileOffset);
  return outer === undefined ? undefined : embedding.fromHost(outer);
}

/** Each reading of a position, the innermost first. */
export function cursorsAt(project: Project, path: string, fileOffset: number): Cursor[] {
  const documents = project.documents(path);
  const cursors = documents.toReversed().flatMap((document): Cursor[] => {
    const { source, format } = document;
    const offset = offsetIn(source, fileOffset);
    return offset === undefined ? [] : [{ source, offset, format, document, guide: format.guide?.(source, project) }];
  });
  const source = project.file(path);
  const { ignored, kind } = project.settings(path);
  const format =
    documents.length === 0 && !ignored && kind !== 'none' ? FORMATS.find((each) => each.likelyName?.(path)) : undefined;
  return source && format
    ? [{ source, offset: fileOffset, format, document: undefined, guide: format.guide?.(source, project) }]
    : cursors;
}
