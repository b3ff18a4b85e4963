import { defineFormat, isTemplateName, syntaxGaps, yamlRules, type Format, type Rule, type Source } from '../../core';
import { overlaps, span, type Span } from '../../syntax';
import type { InventoryFile } from './model';
import { readAsAnsible } from './read';
import { connectionRules } from './rules/connection';
import { shapeRules } from './rules/shape';
import { syntaxRules } from './rules/syntax';
import { valueRules } from './rules/values';
import { mentionsMesh } from './gaps';

/** An inventory that a template gives, with a plain word for each value that is not known. */
interface RenderedInventory {
  readonly file: InventoryFile;
  readonly unknown: readonly Span[];
}

const ONLY_ITS_TEXT = 'It is a template, so its hosts and groups are not compared with other files.';

const TAG = /\{\{.*?\}\}/g;

function readRendered(source: Source): RenderedInventory {
  const unknown = [...source.text.matchAll(TAG)].map(({ 0: tag, index }) => span(index, index + tag.length));
  const text = source.text.replace(TAG, (tag) => 'x'.repeat(tag.length));
  const path = isTemplateName(source.path) ? source.path.slice(0, source.path.lastIndexOf('.')) : source.path;
  return { file: readAsAnsible({ path, text, encoding: source.encoding }), unknown };
}

/** A fix is left out, since it may quote the word that stands for an unknown value. */
const onKnownText = (rule: Rule<InventoryFile>): Rule<RenderedInventory> => ({
  ...rule,
  check: ({ file, unknown }, project) =>
    [...rule.check(file, project)]
      .filter(({ at }) => !unknown.some((each) => overlaps(each, at)))
      .map(({ fixes, related, ...finding }) => finding),
});

/** Such an inventory is written to another place, where its vars files are not known. So only its own text is judged. */
export const renderedInventoryFormat = (written: Pick<Format, 'guide'>): Format =>
  defineFormat<RenderedInventory>({
    kind: 'inventory',
    title: 'inventory',
    role: 'owner',
    exampleFile: 'hosts.ini.j2',
    recognise: () => false,
    read: readRendered,
    rules: [...yamlRules, ...syntaxRules, ...shapeRules, ...connectionRules, ...valueRules].map(onKnownText),
    gaps: ({ file }) => [
      ...syntaxGaps(file.problems),
      { at: span(0, 0), cause: 'template', reason: ONLY_ITS_TEXT, hidesMesh: mentionsMesh(file.source) },
    ],
    ...written,
  });
