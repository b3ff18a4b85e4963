import { basename } from 'pathe';
import {
  bullets,
  cached,
  definitionsOf,
  inFile,
  privateKeysIn,
  renderingOf,
  templatedYamlOf,
  yamlOf,
  type Place,
  type Project,
  type Source,
} from '../../core';
import { lineAt, slice, span, type Span } from '../../syntax';
import { iniParts } from './ini';
import { languageOf, type Language } from './language';
import { withoutSecrets, type Wording } from './message';
import { hidden, inWindow, type Focus, type Part } from './parts';
import { isDefined, type Vocabulary } from './vocabulary';
import { yamlParts } from './yaml';

/** The line that a finding starts on, or as much of a long one as lies near it. Its secrets are bullets. */
export interface Excerpt {
  /** The offset in the file. Each character of the text stands for one of the file's. */
  readonly start: number;
  readonly text: string;
}

/** What may be told of a finding. */
export interface Disclosure {
  readonly excerpt: Excerpt;
  /** Takes the secrets out of one of the finding's messages or titles. */
  readonly tell: (text: string) => string;
}

const NEAR = 200;

/** Every finding passes through here on its way to the editor or to a log, so that no rule need think of secrets. */
export function disclose(project: Project, place: Place, related: readonly Place[]): Disclosure {
  const own = read(project, place);

  const readings = [own, ...related.map((each) => read(project, each))];
  const secrets = readings.flatMap((each) => each.secrets);
  const wording: Wording = {
    secrets,
    lines: readings.map(({ line }) => line),
    isPublic: (text) =>
      readings.some((each) => each.names.includes(text) || isDefined(text, each.vocabulary)) || isName(project, text),
  };
  return {
    excerpt: excerptFor(project, place, own),
    tell: (text) => (secrets.length > 0 ? withoutSecrets(text, wording) : text),
  };
}

/** A value may happen to equal the name of a group or a host, which a message must still be able to say. */
const isName = (project: Project, text: string): boolean =>
  definitionsOf(project, 'groups', text).length > 0 || definitionsOf(project, 'hosts', text).length > 0;

interface Reading {
  readonly vocabulary: Vocabulary;
  readonly parts: readonly Part[];
  readonly excerpt: Excerpt;
  readonly line: Wording['lines'][number];
  /** The texts that are shown, and those that the finding is about and are not. */
  readonly names: readonly string[];
  readonly secrets: readonly string[];
}

/** A mesh's findings are told again after each edit of any node, and nearly all their places are as before. */
const readingsIn = cached<Source, (language: Language) => Map<string, Reading>>(() =>
  cached(() => new Map<string, Reading>()),
);

function read(project: Project, place: Place): Reading {
  const language = languageOf(project, place.source);
  const known = readingsIn(place.source)(language);
  const key = `${place.at.start} ${place.at.end}`;
  const reading = known.get(key) ?? readAnew(place, language);
  known.set(key, reading);
  return reading;
}

function readAnew({ source, at }: Place, language: Language): Reading {
  const window = windowAt(source.text, at.start);
  const focus: Focus = { text: source.text, at, window, vocabulary: language.vocabulary };
  const parts = partsOf(source, language, focus);
  const excerpt = excerptOf(source.text, window, parts);
  const textsOf = (some: readonly Part[]): string[] =>
    some.map((part) => slice(source.text, part).trim()).filter(Boolean);
  return {
    vocabulary: language.vocabulary,
    parts,
    excerpt,
    line: { written: slice(source.text, window), masked: excerpt.text },
    names: [basename(source.path), ...textsOf(parts.filter(({ isShown }) => isShown))],
    secrets: textsOf(parts.filter(({ isConcerned }) => isConcerned)),
  };
}

const privateKeysOf = cached(({ text }: Source) => privateKeysIn(text));

function partsOf(source: Source, { syntax }: Language, focus: Focus): Part[] {
  // A key that lost its indentation parses as names, which would be shown.
  const [key] = inWindow(privateKeysOf(source), (each) => each, focus.window);
  if (key && key.start <= focus.window.start) return [hidden(focus.window, focus.window, focus)];
  if (syntax === 'inventory' || syntax === 'settings') return iniParts(source, syntax, focus);

  // A document that is written as its host's own YAML has the host's text, and so its tree.
  const { embedding } = source;
  const written = embedding && embedding.node.kind !== 'scalar' ? embedding.host : source;
  return yamlParts(written, syntax === 'yaml' ? yamlOf(written) : templatedYamlOf(written), focus);
}

/** The line at an offset. A whole file may be one line, so the search for its ends is bounded. */
function windowAt(text: string, offset: number): Span {
  const from = Math.max(0, offset - NEAR);
  const line = lineAt(text.slice(from, offset + NEAR), offset - from);
  return span(from + line.start, from + line.end);
}

function excerptOf(text: string, window: Span, parts: readonly Part[]): Excerpt {
  let result = '';
  let done = window.start;
  for (const part of parts.filter(({ isShown }) => isShown).sort((a, b) => a.start - b.start)) {
    const start = Math.max(done, part.start);
    const end = Math.min(window.end, part.end);
    if (start >= end) continue;
    result += bullets(text.slice(done, start)) + text.slice(start, end);
    done = end;
  }
  return { start: window.start, text: result + bullets(text.slice(done, window.end)) };
}

function excerptFor(project: Project, place: Place, own: Reading): Excerpt {
  if (renderingOf(place.source)) return excerptOfOrigin(project, place, own.parts);
  return place.source.embedding ? excerptInFile(project, place, own.parts) : own.excerpt;
}

/** The line that wrote a rendered text shows what its own file allows, and what the rendered text shows unchanged. */
function excerptOfOrigin(project: Project, place: Place, parts: readonly Part[]): Excerpt {
  const origin = inFile(place);
  const { text } = origin.source;
  const unchanged = parts.flatMap((part) => {
    const { source, at } = inFile({ source: place.source, at: part });
    const isSame = source === origin.source && slice(text, at) === slice(place.source.text, part);
    return isSame ? [{ ...part, ...at }] : [];
  });
  return excerptOf(text, windowAt(text, origin.at.start), [...read(project, origin).parts, ...unchanged]);
}

/** The file's line shows what the embedded document allows, and what stands before the string that holds it. */
function excerptInFile(project: Project, place: Place, parts: readonly Part[]): Excerpt {
  const inner = parts.filter(({ start, end }) => start < end);
  const placed = inner.map((part) => ({ ...part, ...inFile({ source: place.source, at: part }).at }));
  const outer = inFile(place);
  const { start } = inFile({ source: place.source, at: span(0, 0) }).at;
  const before = read(project, outer).parts.filter(({ end }) => end <= start);
  return excerptOf(outer.source.text, windowAt(outer.source.text, outer.at.start), [...before, ...placed]);
}
