import { asItLooks, fileNameOf, templatedYamlOf, type Source } from '../../core';
import { itemsOf, pairsOf, textOf, type Node } from '../../syntax';
import { entryNames, entryOfKey } from './table';

/** Names that only receptor uses. The rest, such as `node` and `trace`, are common words. */
const DISTINCTIVE =
  'control-service|local-only|(?:tcp|udp|ws)-(?:listener|peer)|work-(?:command|kubernetes|signing|verification)';
const MENTIONS_DISTINCTIVE = new RegExp(DISTINCTIVE, 'i');
const MENTIONS_DAMAGED = new RegExp(DISTINCTIVE.replaceAll('-', '\\W{1,2}'), 'i');
const IS_DISTINCTIVE = new RegExp(`^(?:${DISTINCTIVE})$`, 'i');
const IS_PLURAL = new RegExp(`^(?:${DISTINCTIVE})s$`, 'i');

/** The start of each item or top-level key. */
interface TopLevel {
  readonly items: readonly string[];
  readonly keys: readonly { readonly name: string; readonly holdsMappings: boolean }[];
}

export const hasReceptorName = (path: string): boolean => /receptor/i.test(fileNameOf(path));

export const isPluralKey = (name: string): boolean => IS_PLURAL.test(name);

/** A file is recognised even where pasted characters have damaged its keys, since such a file needs the check most. */
export function isReceptorConfig(source: Source, nameFits = hasReceptorName(source.path)): boolean {
  if (looksLikeConfig(source, nameFits)) return true;
  if (!nameFits && !MENTIONS_DAMAGED.test(source.text)) return false;
  const plain = asItLooks(source);
  return plain !== undefined && looksLikeConfig(plain, nameFits);
}

function looksLikeConfig(source: Source, nameFits: boolean): boolean {
  if (!nameFits && !MENTIONS_DISTINCTIVE.test(source.text)) return false;
  const { items, keys } = topLevelOf(source);
  return looksLikeListFormat(items, nameFits) || looksLikeMappingFormat(keys, nameFits);
}

function looksLikeListFormat(items: TopLevel['items'], nameFits: boolean): boolean {
  const known = items.filter((name) => entryNames().includes(name.toLowerCase()));
  if (nameFits) return known.length > 0;
  const halfAreKnown = known.length * 2 >= items.length;
  return halfAreKnown && known.some((name) => IS_DISTINCTIVE.test(name));
}

function looksLikeMappingFormat(keys: TopLevel['keys'], nameFits: boolean): boolean {
  const names = keys.map(({ name }) => name.toLowerCase());
  const isManifestOrPlay = names.includes('kind') || names.includes('hosts');
  if (isManifestOrPlay) return false;
  if (keys.some(({ name, holdsMappings }) => holdsMappings && IS_PLURAL.test(name))) return true;
  const isReceptorKey = (name: string): boolean =>
    IS_DISTINCTIVE.test(name) || (name.includes('-') && entryOfKey(name) !== undefined);
  return nameFits && names.includes('node') && names.some(isReceptorKey);
}

function topLevelOf(source: Source): TopLevel {
  const [document] = templatedYamlOf(source).documents;
  if (!document?.root) return { items: [], keys: [] };
  const hasSyntaxFault = document.problems.some(({ code }) => code !== 'limit');
  if (hasSyntaxFault || /^ *\t/m.test(source.text)) {
    const lines = topLevelOfLines(source.text);
    if (lines.items.length + lines.keys.length > 0) return lines;
  }
  const isMapping = (node: Node | undefined): boolean => node?.kind === 'mapping';
  return {
    items: itemsOf(document.root).map((item) => textOf(pairsOf(item)[0]?.key ?? item) ?? ''),
    keys: pairsOf(document.root).map(({ key, value }) => ({
      name: textOf(key) ?? '',
      holdsMappings: isMapping(value) || isMapping(itemsOf(value)[0]),
    })),
  };
}

/** Reads text whose tree cannot be trusted. The first line rules out prose and scripts that only quote a config. */
function topLevelOfLines(text: string): TopLevel {
  const first = /^(?!---|\{[%#{]|%YAML)[^\s#].*/m.exec(text)?.[0] ?? '';
  const namesOf = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1] ?? '');
  if (/^-\s/.test(first)) return { items: namesOf(/^-[ \t]+["']?([^\s:"']*)/gm), keys: [] };
  const keys = /^[\w-]+:/.test(first) ? namesOf(/^([\w-]+):/gm) : [];
  return { items: [], keys: keys.map((name) => ({ name, holdsMappings: true })) };
}
