import { cached, embedString, isSecretName, validatorFor, yamlOf, type Schema, type Source } from '../../core';
import {
  child,
  slice,
  span,
  textOf,
  type Node,
  type Pair,
  type Scalar,
  type Span,
  type YamlDocument,
  type YamlFile,
} from '../../syntax';
import { hidden, inWindow, nameParts, shown, unparsedParts, valueParts, type Focus, type Part } from './parts';
import { holdsPlainValues, isDefined, sensitivityOf, vocabularyOf, type Sensitivity } from './vocabulary';

/** What the keys above a node say of it. */
interface Context {
  readonly key: string;
  readonly sensitivity: Sensitivity;
  /** It lies in a list of names and values, such as `env`, through which secrets are passed. */
  readonly isPassed: boolean;
  /** It lies below a key of the user's own that is named like a secret, or in a Secret's data. */
  readonly isBelowSecret: boolean;
}

interface Walk extends Focus {
  readonly source: Source;
  /** The parser had to guess, so what looks like a key or a public value may be a part of a secret. */
  readonly isBroken: boolean;
  readonly parts: Part[];
  /** The scalars that were met, in the order of the text. */
  readonly scalars: Span[];
}

const TOP: Context = { key: '', sensitivity: 'secret', isPassed: false, isBelowSecret: false };
const PASSES_VALUES = /(?:^|_)(?:env|extra_settings|httpheaders)$/i;
const NAMES_PASSED_VALUE = /^(?:name|setting)$/;
const SECRET_DATA = /^(?:data|stringData)$/;
const STARTS_AS_YAML = /^\s*(?:- |[[{].*:\s|[\w./-]+:\s)/s;
const MAX_INNER_YAML = 20_000;

export const yamlParts = (source: Source, file: YamlFile, focus: Focus): Part[] => partsBelow(TOP, source, file, focus);

function partsBelow(top: Context, source: Source, file: YamlFile, focus: Focus): Part[] {
  const parts: Part[] = [];
  const scalars: Span[] = [];
  for (const document of inWindow(file.documents, (each) => each, focus.window)) {
    const walk: Walk = { ...focus, source, parts, scalars, isBroken: isBroken(document) || hasTab(focus) };
    if (document.root) visit(document.root, top, undefined, walk);
  }
  // The parser may drop a line that a tab indents.
  if (hasTab(focus)) parts.push(...unparsedParts(focus.window, focus));
  return [...parts, ...punctuation(scalars, focus)];
}

const isBroken = cached(({ problems }: YamlDocument) => problems.some(({ code }) => code !== 'unquoted-template'));

/** The parser reads past a tab that indents a line, though it cannot know where that line belongs. */
const hasTab = ({ text, window }: Focus): boolean => /^ *\t/.test(slice(text, window));

function visit(node: Node, context: Context, key: Node | undefined, walk: Walk): void {
  if (node.kind === 'scalar') return visitScalar(node, context, key, walk);
  if (node.kind === 'alias') return visitAlias(node.target, span(key?.start ?? node.start, node.end), context, walk);
  if (node.kind === 'sequence') {
    for (const item of inWindow(node.items, (each) => each, walk.window)) visit(item, context, undefined, walk);
    return;
  }
  const spanOf = (pair: Pair): Span => span(pair.key.start, Math.max(pair.key.end, pair.value.end));
  for (const pair of inWindow(node.pairs, spanOf, walk.window)) {
    visitKey(pair.key, node.flow && node.pairs[0] !== pair && !holdsOnlyNames(context, walk), walk);
    const below = contextBelow(textOf(pair.key) ?? '', context, walk);
    visit(pair.value, isPathSetting(node, pair) ? { ...below, sensitivity: 'public' } : below, pair.key, walk);
  }
}

/** The value of a setting of AWX that names a folder, and that is nothing but a path. */
function isPathSetting(item: Node, { key, value }: Pair): boolean {
  if (textOf(key) !== 'value') return false;
  const setting = textOf(child(item, 'setting')) ?? '';
  return /_(?:PATH|ROOT|DIR)$/.test(setting) && !isSecretName(setting) && /^\/[\w./-]*$/.test(textOf(value) ?? '');
}

/** As in `hosts: {web1, web2}`. */
function holdsOnlyNames({ key }: Context, { vocabulary }: Walk): boolean {
  return isDefined(key, vocabulary) && vocabulary.holdsVariables && key !== 'vars';
}

function contextBelow(key: string, above: Context, { vocabulary }: Walk): Context {
  const isOwn = !isDefined(key, vocabulary);
  const isPassed = PASSES_VALUES.test(key) || (above.isPassed && key !== 'valueFrom');
  const isBelowSecret = above.isBelowSecret || SECRET_DATA.test(key) || (isOwn && isSecretName(key));
  const context = { key, isPassed, isBelowSecret };
  if (isPassed) return { ...context, sensitivity: NAMES_PASSED_VALUE.test(key) ? 'public' : 'secret' };
  // A group may be named `vault` or `auth`, and the variables that Ansible defines mean the same in it.
  if (isBelowSecret && (isOwn || !vocabulary.holdsVariables)) return { ...context, sensitivity: 'secret' };
  if (holdsPlainValues(above.key, vocabulary)) return { ...context, sensitivity: above.sensitivity };
  return { ...context, sensitivity: sensitivityOf(key, vocabulary) };
}

/** `mayBeRest`: it follows a comma inside braces, where it may be the rest of an unquoted value. */
function visitKey(key: Node, mayBeRest: boolean, walk: Walk): void {
  if (key.kind !== 'scalar') return visit(key, TOP, undefined, walk);
  const { text, isBroken } = walk;
  const content = contentOf(key, text);
  walk.scalars.push(content);

  const hasColon = /^[ \t]*:/.test(text.slice(key.end, key.end + 20));
  const startsLine = /(?:^|[\r\n])[\s-]*$/.test(text.slice(Math.max(0, key.start - 200), key.start));
  const isOneWord = /^[\w./-]+$/.test(key.text);
  const isSure = isBroken ? hasColon && startsLine && isOneWord : hasColon || (isOneWord && !mayBeRest);
  walk.parts.push(...(isSure ? nameParts(content, walk) : unparsedParts(content, walk)));
}

function visitScalar(node: Scalar, context: Context, key: Node | undefined, walk: Walk): void {
  const content = contentOf(node, walk.text);
  walk.scalars.push(content);
  const isOnKeysLine = key !== undefined && key.start >= walk.window.start;
  if (context === TOP || (walk.isBroken && !isOnKeysLine)) {
    walk.parts.push(...unparsedParts(content, walk));
    return;
  }
  const inner = walk.isBroken ? undefined : innerYamlParts(node, context, walk);
  if (inner) {
    for (const part of inWindow(inner, (each) => each, walk.window)) {
      walk.parts.push(part.isShown ? part : hidden(part, part, walk));
    }
    return;
  }
  const entry = span(key?.start ?? node.start, node.end);
  const isDoubtful = walk.isBroken || node.tag === '!unsafe' || node.tag === '!vault';
  const sensitivity = isDoubtful ? 'secret' : sensitivityIn(node, context);
  walk.parts.push(...valueParts({ ...content, sensitivity, entry, isListed: key === undefined }, walk));
}

/** A public value that runs over several lines may have swallowed what was meant to follow it. */
function sensitivityIn(node: Scalar, { sensitivity }: Context): Sensitivity {
  return sensitivity === 'public' && node.text.trimEnd().includes('\n') ? 'unknown' : sensitivity;
}

/** A message may quote the value that an alias stands for. */
function visitAlias(target: Node | undefined, entry: Span, { sensitivity }: Context, walk: Walk): void {
  if (target?.kind !== 'scalar') return;
  const parts = valueParts({ ...contentOf(target, walk.text), sensitivity, entry }, walk);
  walk.parts.push(...parts.filter(({ isShown }) => !isShown));
}

const innerParts = new WeakMap<Scalar, readonly Part[]>();
const podVocabulary = cached((schema: Schema) => vocabularyOf([schema]));

/** Some defined keys take a piece of a pod as a string that holds YAML, as the operator's `tolerations` does. */
function innerYamlParts(node: Scalar, context: Context, { source, vocabulary }: Walk): readonly Part[] | undefined {
  const takesYaml = isDefined(context.key, vocabulary) && !vocabulary.holdsVariables && context.key !== 'value';
  const mayHoldYaml = context.sensitivity === 'public' || PASSES_VALUES.test(context.key);
  if (!takesYaml || !mayHoldYaml || node.text.length > MAX_INNER_YAML || !STARTS_AS_YAML.test(node.text))
    return undefined;
  const known = innerParts.get(node);
  if (known) return known;

  const inner = embedString(source, node);
  const focus: Focus = {
    text: inner.text,
    at: span(-1, -1),
    window: span(0, inner.text.length),
    vocabulary: podVocabulary(validatorFor('pod').schema),
  };
  const parts = partsBelow(context, inner, yamlOf(inner), focus)
    .filter(({ start, end }) => start < end)
    .map((part) => ({ ...part, ...inner.embedding?.toHost(part) }))
    .sort((a, b) => a.start - b.start);
  innerParts.set(node, parts);
  return parts;
}

/** A scalar without its quotes, or without the line that opens its block. */
function contentOf(node: Scalar, text: string): Span {
  // A quote that is never closed comes as a plain scalar.
  if (node.style === 'plain') return /["']/.test(text.charAt(node.start)) ? span(node.start + 1, node.end) : node;
  if (node.style === 'literal' || node.style === 'folded') {
    const [header = ''] = /^[|>][-+\d]{0,2}(?=\s|$)/.exec(text.slice(node.start, node.start + 4)) ?? [];
    return span(node.start + header.length, node.end);
  }
  const isClosed = node.end - node.start > 1 && text[node.end - 1] === text[node.start];
  return span(node.start + 1, isClosed ? node.end - 1 : node.end);
}

/**
 * The signs between the scalars. The words there stay hidden: a comment may hold an old password, and a new one that
 * starts with `!`, `&` or `*` is read as a tag, an anchor or an alias.
 */
function punctuation(scalars: readonly Span[], { text, window }: Focus): Part[] {
  const starts = [window.start, ...scalars.map(({ end }) => end)];
  return starts.flatMap((start, index) => {
    const gap = span(Math.max(start, window.start), Math.min(scalars[index]?.start ?? window.end, window.end));
    if (gap.start >= gap.end) return [];
    const [signs = ''] = /^(?:[\s:,[\]{}?'"|>+-]|!(?:unsafe|vault)\s)*[#&*!]?/.exec(slice(text, gap)) ?? [];
    return [shown(span(gap.start, gap.start + signs.length))];
  });
}
