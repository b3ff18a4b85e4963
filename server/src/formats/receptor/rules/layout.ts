import { defineRule, fix, quote, removeLines, STOPS_NODE, type Rule } from '../../../core';
import { columnOf, firstContentLine, lineAt, pairsOf, slice } from '../../../syntax';
import { removeEntry } from '../edits';
import { isConfFile, type ReceptorConfig } from '../model';
import { entrySchema } from '../table';
import { malformedEntry, unknownEntry } from './entries';

/** Gives each top-level key a dash, and indents the other lines to match. */
function withDashes(mapping: string): string {
  return mapping.replace(/^(?=[ \t]*\S)(?!#)/gm, (_, lineStart: number) => {
    const isIndented = /\s/.test(mapping.charAt(lineStart));
    return isIndented ? '  ' : '- ';
  });
}

const mappingInConf = defineRule<ReceptorConfig>({
  id: 'receptor/mapping-in-conf',
  severity: 'error',
  effect: STOPS_NODE,
  reason:
    'By default receptor reads a list, and exits on a mapping. With `--config-v2` it reads a mapping, but only from a file that ends in `.yaml`, `.yml` or `.json`.',
  bad: 'node:\n  id: hop1\ntcp-listener:\n  port: 27199\n',
  good: '- node:\n    id: hop1\n- tcp-listener:\n    port: 27199\n',
  *check({ source, root, layout, lacksDashes, entries }) {
    const first = pairsOf(root)[0]?.key;
    if (!root || !first || layout !== 'mapping' || !isConfFile(source)) return;
    if (lacksDashes) {
      const dashed = withDashes(slice(source.text, root));
      const isBlock = root.kind === 'mapping' && !root.flow && columnOf(source.text, root.start) === 0;
      const fixes = fix('Add the dashes', true, isBlock ? { at: root, text: dashed } : undefined);
      yield {
        at: first,
        message: 'The entries have no dashes, so receptor will not start. Write each as a list item: "- name:".',
        fixes,
      };
    } else if (entries.length > 0) {
      const message =
        'This is the mapping format, which receptor reads only with --config-v2, and never from a ".conf" file. Rename the file to ".yaml", or use the list format.';
      yield { at: first, message };
    }
  },
});

const repeatedEntry = defineRule<ReceptorConfig>({
  id: 'receptor/repeated-entry',
  severity: 'error',
  effect: STOPS_NODE,
  reason:
    '`node`, `log-level`, `trace`, `local-only`, `work-signing` and `work-verification` may each appear only once.',
  bad: '- local-only:\n- log-level: info\n- log-level: debug\n',
  good: '- local-only:\n- log-level: debug\n',
  *check(config) {
    const { source, entries, layout } = config;
    if (layout !== 'list') return;
    for (const entry of entries) {
      if (entrySchema(entry.name)?.['x-count'] !== 'once') continue;
      const first = entries.find(({ name }) => name === entry.name);
      if (first === entry || !first?.item || !entry.item) continue;
      const isExactCopy = slice(source.text, first.item) === slice(source.text, entry.item);
      yield {
        at: entry.at,
        message: `${quote(entry.name)} may appear only once, so receptor will not start. Merge it into the first.`,
        related: [{ source, at: first.at, message: 'The first one' }],
        fixes: fix('Remove this one', isExactCopy, removeEntry(config, entry)),
      };
    }
  },
});

const commandEntry = defineRule<ReceptorConfig>({
  id: 'receptor/command-entry',
  severity: 'error',
  effect: STOPS_NODE,
  reason: '`version` and the `cert-…` entries are commands. Receptor refuses one that stands beside any other entry.',
  bad: '- version:\n- local-only:\n',
  good: '- local-only:\n',
  *check(config) {
    if (config.layout !== 'list' || config.entries.length <= 1) return;
    for (const entry of config.entries) {
      if (entrySchema(entry.name)?.['x-count'] !== 'alone') continue;
      yield {
        at: entry.at,
        message: `${quote(entry.name)} is a command, not a setting. Beside other entries it stops receptor from starting. Remove it.`,
        fixes: fix('Remove the entry', false, removeEntry(config, entry)),
      };
    }
  },
});

const ignoredDocument = defineRule<ReceptorConfig>({
  id: 'receptor/ignored-document',
  severity: 'warning',
  reason:
    'Receptor reads only the first YAML document of a file. All that follows a second `---` is ignored without a word.',
  bad: '- local-only:\n---\n- log-level: debug\n',
  good: '- local-only:\n- log-level: debug\n',
  *check({ source: { text }, yaml, complete }) {
    if (!complete) return;
    const later = yaml.documents.slice(1).find(({ root }) => root);
    if (!later) return;
    const at = lineAt(text, later.start);
    const removal = slice(text, at).trim() === '---' ? removeLines(text, at, []) : undefined;
    const message =
      'Receptor reads only the first document, so everything below this line is ignored. Remove the separator.';
    yield { at, message, fixes: fix('Remove the "---"', false, removal) };
  },
});

const yamlDirective = defineRule<ReceptorConfig>({
  id: 'receptor/yaml-version',
  severity: 'error',
  effect: STOPS_NODE,
  reason: "Receptor's YAML library knows only YAML 1.1, and refuses a file that declares another version.",
  bad: '%YAML 1.2\n---\n- local-only:\n',
  good: '---\n- local-only:\n',
  *check({ source: { text } }) {
    const at = firstContentLine(text);
    if (!/^%YAML\s+(?!1\.1\b)/.test(slice(text, at))) return;
    const fixes = fix('Remove the directive', true, removeLines(text, at, []));
    yield { at, message: 'Receptor reads only YAML 1.1, and will not start with this directive. Remove it.', fixes };
  },
});

export const layoutRules: readonly Rule<ReceptorConfig>[] = [
  unknownEntry,
  malformedEntry,
  mappingInConf,
  repeatedEntry,
  commandEntry,
  ignoredDocument,
  yamlDirective,
];
