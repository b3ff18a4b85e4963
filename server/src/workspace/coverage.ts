import {
  crash,
  defineQuery,
  distance,
  gather,
  groupBy,
  holdsOnlyObjects,
  inFile,
  isVendored,
  renderingOf,
  tooManyFindings,
  withArticle,
  yamlOf,
  type Document,
  type Found,
  type Gap,
  type Project,
  type Query,
  type Source,
} from '../core';
import { topLevelValues } from '../render/unrendered';
import { span } from '../syntax';
import { attempt, type Attempt } from './attempt';
import { WHY_UNREADABLE, type Unreadable } from './disk';
import { isBinary, kindOf, recognition } from './recognise';
import { feedsMesh, outputAt, reportersOf } from './rendering/documents';
import { likelyFormatOf } from './registry';
import { unknownRoutes } from '../mesh';

/** A gap, with the file that it is in. */
export interface FileGap extends Gap {
  readonly source: Source;
}

/** How much of a file was examined. A file that is not ours has no kind and no gap. */
export interface Coverage {
  readonly path: string;
  /** What it is checked as. A file that looks like ours and was not read has none. */
  readonly kind: string | undefined;
  readonly installer: string | undefined;
  /** In the order of the text. Empty if it was checked in full. */
  readonly gaps: readonly FileGap[];
}

function gapsIn(project: Project, documents: readonly Document[]): FileGap[] {
  return gather(documents, (document) => {
    const { source } = document;
    // The file around an embedded document was checked, and so were the files that a rendered one is made of.
    const isFile = !source.embedding && !source.rendering;
    return [...document.gaps(project)].map((gap) => ({
      ...gap,
      ...inFile({ source, at: gap.at }),
      isWholeFile: gap.isWholeFile === true && isFile,
    }));
  });
}

/** The gaps in all that is made of one file, by the file that they lie in. */
const gapsOfOutput: Query<ReadonlyMap<string, readonly FileGap[]>> = defineQuery({
  compute(project, path) {
    const { documents, gaps } = outputAt(project, path);
    // A guessed text may fail to parse only because its arms never go together, and the guess has a gap of its own.
    const certain = documents.filter(({ source }) => !renderingOf(source)?.arms);
    // A template's own format knows best whether what is open in it may be a node.
    const hidesMesh = gaps.length > 0 && gapsIn(project, project.documents(path)).some((gap) => gap.hidesMesh);
    const all = [...gaps.map((gap) => ({ hidesMesh, ...gap, ...inFile(gap) })), ...gapsIn(project, certain)];
    return groupBy(all, ({ source }) => source.path);
  },
});

/** What the formats say that they could not examine. */
export function documentGaps(project: Project, path: string): Attempt<FileGap> {
  return attempt(project, path, 'looking for unchecked parts', () => [
    ...(project.isConsumed(path) ? [] : gapsIn(project, project.documents(path))),
    ...gather(reportersOf(project, path), (each) => project.ask(gapsOfOutput, each).get(path) ?? []),
  ]);
}

/** `found` holds all the file's findings, silenced or not: to silence a crash does not close its gap. */
export function coverageOf(
  project: Project,
  path: string,
  found: readonly Found[],
  whyUnreadable: () => Unreadable | undefined,
): Coverage {
  const gaps = gapsOf(project, path, found, whyUnreadable);
  const isSkipped = gaps.some(({ isWholeFile }) => isWholeFile);
  const { items: installers } = attempt(project, path, 'finding its installer', () =>
    project.documents(path).flatMap((document) => document.installer(project) ?? []),
  );
  return { path, kind: isSkipped ? undefined : kindOf(project, path), installer: installers[0], gaps };
}

export function gapsOf(
  project: Project,
  path: string,
  found: readonly Found[],
  whyUnreadable: () => Unreadable | undefined,
): FileGap[] {
  const documents = project.documents(path);
  const mayHideMesh = documents.length === 0 || documents.some(({ format }) => format.feedsMesh);
  const all = [...documentGaps(project, path).items, ...found.flatMap((each) => engineGaps(each, mayHideMesh))];
  if (holdsOnlyObjects(documents) && all.length === 0 && !project.isConsumed(path))
    return unreadGaps(project, path, whyUnreadable);
  const alike = [...groupBy(all, ({ at, reason }) => `${at.start} ${reason}`).values()];
  return alike.flatMap(merged).sort((a, b) => a.at.start - b.at.start);
}

/** Two formats may give up at one place for one reason. The gap hides the mesh if it does so for either. */
function merged(gaps: readonly FileGap[]): FileGap[] {
  const gap = gaps.find(({ hidesMesh }) => hidesMesh) ?? gaps[0];
  return gap ? [gap] : [];
}

function engineGaps({ rule, source, finding }: Found, hidesMesh: boolean): FileGap[] {
  const place = inFile({ source, at: finding.at });
  if (rule === crash) return [{ ...place, cause: 'crash', reason: 'Meshwright failed on it.', hidesMesh }];
  if (rule === tooManyFindings) return [{ ...place, cause: 'limit', reason: 'It has too many findings to show.' }];
  return [];
}

/** The gap of a file that is read as nothing, though its name is that of one of ours. */
function unreadGaps(project: Project, path: string, whyUnreadable: () => Unreadable | undefined): FileGap[] {
  const format = likelyFormatOf(path);
  if (!format || project.settings(path).ignored || isVendored(project, path)) return [];
  const why = whyUnreadable();
  if (why === 'missing') return [];
  const mayHideMesh = format.feedsMesh === true;
  if (why) return [wholeFileGap(path, WHY_UNREADABLE[why], mayHideMesh)];

  const file = project.file(path);
  const isLeftAlone = project.ask(recognition, path).by !== 'content';
  // A file with nothing but comments has nothing to examine.
  if (!file || isLeftAlone || !/^[ \t]*(?!---|\.\.\.)[^\s#;]/m.test(file.text)) return [];
  const isTooComplex = yamlOf(file).documents.some(({ problems }) => problems.some(({ code }) => code === 'limit'));
  if (isTooComplex) return [wholeFileGap(path, 'It is past a size limit.', mayHideMesh)];
  if (isBinary(file))
    return [wholeFileGap(path, 'It has NUL bytes, as UTF-16 with no byte order mark has.', mayHideMesh)];
  if (isOtherManifest(file) || format.isPlainlyOther?.(file)) return [];
  const reason = `Its name suggests ${withArticle(format.title)}, but its content is not recognised as one.`;
  return [wholeFileGap(path, reason, format.mentionsMesh?.(file) ?? mayHideMesh)];
}

/** A Kubernetes object says what it is. Only a Pod may still be meant as a pod spec. */
function isOtherManifest({ text }: Source): boolean {
  const kinds = topLevelValues(text, 'kind');
  const isManifest = kinds.length > 0 && topLevelValues(text, 'apiVersion').length > 0;
  return isManifest && kinds.every((kind) => /^[A-Z]\w*$/.test(kind) && distance(kind.toLowerCase(), 'pod', 1) > 1);
}

export function wholeFileGap(path: string, reason: string, hidesMesh: boolean): FileGap {
  const source: Source = { path, text: '', encoding: 'utf-8' };
  return { source, at: span(0, 0), cause: 'unread', reason, isWholeFile: true, hidesMesh };
}

/** The peers in a file on which a node's way to the mesh rests, and that no file describes. */
export function routeGaps(project: Project, path: string): readonly FileGap[] {
  if (!feedsMesh(project, path)) return [];
  // A crash in building the mesh has a finding of its own.
  return attempt(project, path, 'following its peers', () => project.ask(unknownRoutes).get(path) ?? []).items;
}
