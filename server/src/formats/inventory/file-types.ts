import { extname } from 'pathe';
import { withoutSampleEnding, type Source } from '../../core';
import { firstContentLine, slice } from '../../syntax';

/** Ansible compares these in their own letter case, so it reads `HOSTS.YML` as INI. */
export const YAML_EXTENSIONS: readonly string[] = ['', '.yml', '.yaml', '.json'];

/** A sample is judged as the file that it will be copied to. */
export const extensionOf = (path: string): string => extname(withoutSampleEnding(path));

export const firstLineOf = ({ text }: Source): string => slice(text, firstContentLine(text));

/** The first line decides. No INI inventory starts with a key, since a host's name cannot end in a colon. */
export function looksLikeYaml(source: Source): boolean {
  const startsWithYaml = /^(?:\{|%YAML|(?:"[^"]*"|[^\s=[][^\s=]*):(?:\s|$))/.test(firstLineOf(source));
  const startsWithDocumentMarker = /^(?:[ \t]*(?:#.*)?\r?\n)*---/.test(source.text);
  return startsWithYaml || startsWithDocumentMarker;
}
