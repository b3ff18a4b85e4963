import { basename } from 'pathe';
import { asItLooks, templatedYamlOf, type Source } from '../../core';
import { itemsOf, pairsOf, textOf, type Node } from '../../syntax';
import { entryNames, entryOfKey } from './table';

/** Names that only receptor uses. The rest, such as `node` and `trace`, are common words. */
const TELLING =
  'control-service|local-only|(?:tcp|udp|ws)-(?:listener|peer)|work-(?:command|kubernetes|signing|verification)';
const MENTIONS_TELLING = new RegExp(TELLING, 'i');
const MENTIONS_DAMAGED = new RegExp(TELLING.replaceAll('-', '\\W{1,2}'), 'i');
const IS_TELLING = new RegExp(`^(?:${TELLING})$`, 'i');
const IS_PLURAL = new RegExp(`^(?:${TELLING})s$`, 'i');

/** The start of each item or top-level key. */
interface Outline {
  readonly items: readonly string[];
  readonly keys: readonly { readonly name: string; readonly holdsMappings: boolean }[];
}

export const hasReceptorName = (path: string): boolean => /receptor/i.test(basename(path));

export const isPluralKey = (name: string): boolean => IS_PLURAL.test(name);

/** Also where characters that came with a paste hide it, since such a file needs the check most. */
export function isReceptorConfig(source: Source, named = hasReceptorName(source.path)): boolean {
  if (looksLikeConfig(source, named)) return true;
  const plain = named || MENTIONS_DAMAGED.test(source.text) ? asItLooks(source) : undefined;
  return plain !== undefined && looksLikeConfig(plain, named);
}

function looksLikeConfig(source: Source, named: boolean): boolean {
  if (!named && !MENTIONS_TELLING.test(source.text)) return false;
  const { items, keys } = outlineOf(source);
  const known = items.length > 0 ? items.filter((name) => entryNames().includes(name.toLowerCase())) : [];
  if (known.some((name) => named || IS_TELLING.test(name))) return named || known.length * 2 >= items.length;
  const has = (test: (name: string) => boolean): boolean => keys.some(({ name }) => test(name.toLowerCase()));
  if (has((name) => name === 'kind' || name === 'hosts')) return false;
  if (keys.some(({ name, holdsMappings }) => holdsMappings && IS_PLURAL.test(name))) return true;
  return (
    named &&
    has((name) => name === 'node') &&
    has((name) => IS_TELLING.test(name) || (name.includes('-') && entryOfKey(name) !== undefined))
  );
}

function outlineOf(source: Source): Outline {
  const [document] = templatedYamlOf(source).documents;
  if (!document?.root) return { items: [], keys: [] };
  if (document.problems.length > 0 || /^ *\t/m.test(source.text)) {
    const lines = outlineOfLines(source.text);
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

/** For text whose tree cannot be trusted. Prose and scripts that quote a config start with something else. */
function outlineOfLines(text: string): Outline {
  const first = /^(?!---|\{[%#{]|%YAML)[^\s#].*/m.exec(text)?.[0] ?? '';
  const namesOf = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1] ?? '');
  if (/^-\s/.test(first)) return { items: namesOf(/^-[ \t]+["']?([^\s:"']*)/gm), keys: [] };
  const keys = /^[\w-]+:/.test(first) ? namesOf(/^([\w-]+):/gm) : [];
  return { items: [], keys: keys.map((name) => ({ name, holdsMappings: true })) };
}
