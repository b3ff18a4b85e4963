import type { Document, Format, Guide, Project, Source } from '../core';
import { FORMATS } from '../workspace';

/** A position in one of the documents that hold it. */
export interface Cursor {
  readonly source: Source;
  readonly offset: number;
  readonly format: Format;
  readonly guide: Guide | undefined;
  /** This is absent where only the file's name suggests the format. */
  readonly document: Document | undefined;
}

function offsetIn({ embedding }: Source, fileOffset: number): number | undefined {
  if (!embedding) return fileOffset;
  const outer = offsetIn(embedding.host, fileOffset);
  return outer === undefined ? undefined : embedding.fromHost(outer);
}

/** A position in each document that holds it, the innermost first. */
export function cursorsAt(project: Project, path: string, fileOffset: number): Cursor[] {
  const documents = project.documents(path);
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
