import { cached, templatedYamlOf, templateLogicIn, type Rule, type Source, type YamlModel } from '../../core';
import {
  ansibleYaml,
  load,
  loadDocument,
  mapScalars,
  pyYaml,
  resolve,
  stringValue,
  withTemplates,
  type Loaded,
  type MapValue,
  type Value,
} from '../../syntax';
import { effectivePod } from './effective';
import { podDocuments } from './recognise';
import { findSlips, mend, type Slip } from './slips';
import { podSpec, type PodSpec } from './spec';

export interface Override {
  /** The pod as the cluster gets it. */
  readonly actual: PodSpec;
  readonly slips: readonly Slip[];
  /** The pod without those slips, which is what most rules judge. */
  readonly meant: PodSpec;
}

export interface PodFile extends YamlModel {
  /** Whole texts that parse, but not to a mapping. */
  readonly nonMappings: readonly Value[];
  /** It is a `>` block, whose joined lines do not parse. */
  readonly folded: boolean;
  readonly overrides: readonly Override[];
}

export const REFUSAL = 'AWX then ignores the whole pod spec without a word, and runs jobs in its default pod.';

export const isUnrendered = (source: Source): boolean =>
  source.embedding?.node.kind !== 'mapping' && templateLogicIn(source) !== undefined;

function loadOverrides(source: Source): Loaded[] {
  const node = source.embedding?.node;
  if (node?.kind === 'mapping') {
    const { value, duplicates } = resolve(node, withTemplates(ansibleYaml));
    // The mapping reaches AWX as Python's text for it, in which a null is the word None.
    return [
      {
        value: mapScalars(value, (part) => (part.type === 'null' ? stringValue('None', part.node) : part)),
        problems: [],
        duplicates,
        broken: false,
      },
    ];
  }
  const yaml = templatedYamlOf(source);
  const reader = withTemplates(pyYaml);
  const written = yaml.documents.filter(({ root }) => root);
  if (source.embedding || written.length < 2) return [load(yaml, reader)];
  // A file of several manifests holds the override as one of them, and is not pasted whole.
  const recognised = podDocuments(source, source.path.split('/').slice(-2).join('/'));
  return (recognised.length > 0 ? recognised : written.slice(0, 1)).map((document) =>
    loadDocument(yaml, document, reader),
  );
}

function readOverride(source: Source, value: MapValue): Override {
  const actual = podSpec(source, value, effectivePod(value));
  const slips = findSlips(actual);
  return { actual, slips, meant: slips.length > 0 ? podSpec(source, value, mend(actual.pod, slips)) : actual };
}

export const readPodFile: (source: Source) => PodFile = cached((source) => {
  const all = isUnrendered(source) ? [] : loadOverrides(source);
  const holder = source.embedding?.node;
  const isVoided =
    holder?.kind === 'scalar' &&
    holder.style === 'folded' &&
    all.some(({ broken, value }) => broken || value.type === 'string');
  const loaded = isVoided ? [] : all;
  const values = loaded.filter(({ broken }) => !broken).map(({ value }) => value);
  return {
    source,
    refusal: REFUSAL,
    folded: isVoided,
    problems: loaded.flatMap(({ problems }) => problems),
    duplicates: loaded.flatMap(({ duplicates }) => duplicates),
    nonMappings: values.filter(({ type }) => type !== 'map' && type !== 'null' && type !== 'unknown'),
    overrides: values.filter((value) => value.type === 'map').map((value) => readOverride(source, value)),
  };
});

/** Lifts a rule on one pod to a whole file. */
export function forEachPod(rule: Rule<PodSpec>): Rule<PodFile> {
  return {
    ...rule,
    check: ({ overrides }, project) =>
      overrides.flatMap(({ actual, meant }) => {
        const findings = [...rule.check(meant, project)];
        if (meant === actual) return findings;
        // What a slip was meant to be is a guess, which may explain a fault away but never make one.
        const proven = new Set([...rule.check(actual, project)].map(({ at }) => at.start));
        return findings.filter(({ at }) => proven.has(at.start));
      }),
  };
}
