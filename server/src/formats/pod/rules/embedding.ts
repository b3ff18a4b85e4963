import { anchor, defineRule, fix, quote, removePair, templatedYamlOf, type Finding, type Rule } from '../../../core';
import { firstContentLine, lineAt, span, textOf } from '../../../syntax';
import type { PodFile } from '../model';
import { REFUSAL, REJECTED, type PodSpec } from '../spec';
import { wrongType } from './schema';

const group = (override: string): string =>
  `#- groups.yml\ncontroller_instance_groups:\n  - name: batch\n    is_container_group: true\n    pod_spec_override:${override.replaceAll('\n', '\n      ')}\n`;

const foldedBlock = defineRule<PodFile>({
  id: 'pod/folded-block',
  severity: 'error',
  reason:
    'A `>` block joins its lines, so the pod spec inside no longer parses, and AWX ignores it. A `|` block keeps them.',
  bad: group(' >\napiVersion: v1\nkind: Pod'),
  good: group(' |\napiVersion: v1\nkind: Pod'),
  *check({ source: { text, embedding }, folded }) {
    if (!folded || !embedding) return;
    const { start } = embedding.node;
    yield {
      at: firstContentLine(text),
      message: `The ">" above joins these lines into one, which does not parse. ${REFUSAL} Use "|".`,
      fixes: fix('Change ">" to "|"', true, { source: embedding.host, at: span(start, start + 1), text: '|' }),
    };
  },
});

const lostInMapping = defineRule<PodFile>({
  id: 'pod/mangled-mapping',
  severity: 'error',
  reason:
    "A pod spec that is written as a mapping reaches AWX as Python's text for it. An empty value becomes the word `None`, which fails where anything but a string belongs. A line break becomes a backslash and `n`, which is a warning. A `|` block has neither problem.",
  bad: group('\nspec:\n  tolerations:'),
  good: group(' |\nspec:\n  tolerations:'),
  *check({ source, overrides }) {
    if (source.embedding?.node.kind !== 'mapping') return;
    for (const { meant } of overrides) {
      yield* emptyValuesIn(meant);
      yield* lineBreaksIn(meant);
    }
  },
});

function* emptyValuesIn({ source, schemaFaults }: PodSpec): Generator<Finding> {
  for (const { type, site } of schemaFaults) {
    const { value, entry, parent } = site;
    const becameNone = value.type === 'string' && value.value === 'None' && textOf(value.node) !== 'None';
    if (type !== 'wrong-type' || !entry || !becameNone) continue;
    yield {
      at: anchor(value, entry.key),
      message: `In a mapping, the empty ${quote(entry.name)} reaches AWX as the word None, so ${REJECTED}. Remove it.`,
      fixes: fix('Remove the key', false, removePair(source, parent?.value.node, entry.key.node)),
      replaces: [wrongType],
    };
  }
}

function* lineBreaksIn({ sites }: PodSpec): Generator<Finding> {
  for (const { value, entry } of sites) {
    if (value.type !== 'string' || !value.value.trimEnd().includes('\n')) continue;
    const message =
      'In a mapping, the line breaks of this string reach AWX as a backslash and "n". Write the whole pod spec as a "|" block.';
    yield { at: entry?.key.node ?? anchor(value), severity: 'warning', message };
  }
}

const loaded = (rest: string): string =>
  `${group(` "{{ lookup('file', 'batch.yml') }}"`)}#- batch.yml\nspec:\n  serviceAccountName: jobs\n${rest}`;

const severalDocuments = defineRule<PodFile>({
  id: 'pod/several-documents',
  severity: 'error',
  reason: 'A lookup hands AWX the whole file, and AWX ignores a pod spec with more than one YAML document.',
  bad: loaded('---\nkind: ServiceAccount\n'),
  good: loaded(''),
  *check({ source, problems, overrides }, project) {
    if (source.embedding || problems.length > 0 || overrides.length === 0) return;
    const [, second] = templatedYamlOf(source).documents;
    if (!second) return;
    const isLookedUp = project.all('claims').some(({ path, kind, is }) => is && kind === 'pod' && path === source.path);
    if (!isLookedUp) return;
    yield {
      at: lineAt(source.text, second.start),
      message: `This file is loaded whole as a pod spec, and a second document starts here. ${REFUSAL} Move the others out.`,
    };
  },
});

export const embeddingRules: readonly Rule<PodFile>[] = [foldedBlock, lostInMapping, severalDocuments];
