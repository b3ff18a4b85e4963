import { cached, isEncrypted, isTemplateName, loadAnsible, yamlOf, type Source } from '../../core';
import { get, scalarAt } from '../../syntax';
import { extensionOf, looksLikeYaml } from './file-types';
import type { OpaqueKind } from './model';
import { isFalsy } from './read-yaml';

/** Why the hosts that Ansible gets from a file cannot be told from its text, if they cannot. */
export function opaqueKindOf(source: Source): OpaqueKind | undefined {
  if (source.text.startsWith('#!')) return 'script';
  if (isEncrypted(source)) return 'encrypted';
  if (extensionOf(source.path) === '.toml') return 'toml';
  return configuresPlugin(source) ? 'plugin' : undefined;
}

export const isOpaque = (source: Source): boolean => opaqueKindOf(source) !== undefined;

function configuresPlugin(source: Source): boolean {
  const { text } = source;
  // These tests spare most inventories a parse as YAML.
  const hasPluginKey = text.includes('plugin') && /^[ \t]*["']?plugin["']?\s*:/m.test(text);
  const isJson = text.startsWith('{');
  if (!hasPluginKey && !isJson) return false;
  const plugin = get(loadAnsible(source).value, 'plugin');
  return plugin !== undefined && !isFalsy(plugin);
}

/** A statement of Jinja, Terraform, ERB or Go at the start of a line. */
const STATEMENT_LINE = /^[ \t]*(?:\{%|%\{|<%|\{\{-?[ \t]*(?:range|if|with)\b)/gm;

/** Whether the file must be rendered before it is an inventory. Jinja in a comment or in one value does not count. */
export const isInventoryTemplate: (source: Source) => boolean = cached((source) => {
  if (isTemplateName(source.path)) return true;
  if (!/\{[{%]|%\{|<%/.test(source.text)) return false;

  const statementLines = [...source.text.matchAll(STATEMENT_LINE)];
  if (statementLines.length === 0) return false;
  if (!looksLikeYaml(source)) return true;
  if (loadAnsible(source).problems.length === 0) return false;
  return statementLines.some((line) => !isInYamlString(source, line.index + line[0].length));
});

function isInYamlString(source: Source, offset: number): boolean {
  const scalar = scalarAt(yamlOf(source), offset);
  return scalar !== undefined && scalar.style !== 'plain';
}
