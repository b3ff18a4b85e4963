import { extname } from 'pathe';
import { asItLooks, fileNameOf, templatedYamlOf, withoutSampleEnding, type Source } from '../../core';
import { topLevelValues, unrenderedGap } from '../../render/unrendered';
import { child, itemsOf, pairsOf, slice, textOf, walk, type Node, type YamlDocument } from '../../syntax';
import { WORKER } from './effective';

/** Only AWX uses these words. */
const AWX_PATH = /container[-_]?group|pod[-_]?spec[-_]?override/i;
/** Other tools use this name too. CocoaPods' `Name.podspec.json` does not match. */
const POD_SPEC_NAME = /^[^.]*pod[-_]?spec.*\.(?:ya?ml|json)(?:\.\w+)?$/i;
const DATA_FILE = /\.(?:ya?ml|json|j2)$/i;
const YAML_OR_TEXT = /^(?:\.(?:ya?ml|json|txt|conf|tpl|tmpl))?$/i;
const NEVER_A_POD_SPEC = /\/(?:tasks|handlers|defaults|meta|vars)\/[^/]*$|\/kustomization\.ya?ml$/;
const JENKINS_AGENT = 'jnlp';

export const hasPodSpecPath = (relativePath: string): boolean => AWX_PATH.test(relativePath);

const hasPodSpecName = (path: string): boolean => POD_SPEC_NAME.test(fileNameOf(path));

const pathSuggestsPodSpec = (relativePath: string): boolean =>
  hasPodSpecPath(relativePath) || hasPodSpecName(relativePath);

export const folderAndName = (path: string): string => path.slice(path.lastIndexOf('/', path.lastIndexOf('/') - 1) + 1);

export function hasLikelyName(path: string): boolean {
  return DATA_FILE.test(path) && !NEVER_A_POD_SPEC.test(path) && pathSuggestsPodSpec(folderAndName(path));
}

/** `relativePath` starts at the project's root, so that the checkout's own name decides nothing. */
export function isPodSpecFile(source: Source, relativePath: string): boolean {
  if (isPodSpecTemplate(source, relativePath)) return true;

  return podDocuments(source, relativePath).length > 0 && !isTemplateOfOtherKind(source) && !quotesYaml(source);
}

/** A script or a page that holds a pod spec is no YAML as a whole, and has the extension of its own language. */
function quotesYaml(source: Source): boolean {
  const extension = extname(withoutSampleEnding(source.path).replace(/\.(?:j2|jinja2?)$/, ''));
  const mayBeYaml = YAML_OR_TEXT.test(extension) && !source.text.startsWith('#!');
  return !mayBeYaml && templatedYamlOf(source).documents.some(({ problems }) => problems.length > 0);
}

/** Sound YAML in which no key of a pod occurs, such as a list of container groups. */
export function lacksPodKeys(source: Source): boolean {
  if (/\b(?:apiVersion|kind|metadata|spec|containers?|image)["']?\s*:/i.test(source.text)) return false;
  const { documents } = templatedYamlOf(source);
  return documents.every(({ root, problems }) => problems.length === 0 && root?.kind !== 'scalar');
}

/** A template can hide its "kind" from the tree, but not from its lines. */
function isTemplateOfOtherKind(source: Source): boolean {
  const kinds = topLevelValues(source.text, 'kind');
  return kinds.length > 0 && !kinds.includes('Pod') && unrenderedGap(source) !== undefined;
}

/** A template has no sound tree, so it is judged by its path and its lines. */
function isPodSpecTemplate(source: Source, relativePath: string): boolean {
  const { text } = source;
  if (!hasLikelyName(relativePath) || !/^(?:spec|metadata):/m.test(text) || !unrenderedGap(source)) return false;
  const hasOtherKind = topLevelValues(text, 'kind').some((kind) => kind !== 'Pod');
  const hasName = /^metadata:.*\r?\n(?:[ {#].*\r?\n)*? {2}(?:name|generateName):/m.test(text);
  return !hasOtherKind && !hasName;
}

/** The documents that are pod specs, including those that pasted characters disguise. */
export function podDocuments(source: Source, relativePath: string): YamlDocument[] {
  const { text } = source;
  const isLikely = pathSuggestsPodSpec(relativePath);
  if (!/\b(?:spec|metadata)\W{0,2}\s*:/.test(text) || (!isLikely && !text.includes(WORKER))) return [];

  const plain = asItLooks(source);
  const looksLikePodSpec = (index: number): boolean => {
    const document = plain && templatedYamlOf(plain).documents[index];
    if (!document) return false;
    // Prose that quotes a pod spec does not parse, even without its fences.
    return (isLikely || document.problems.length === 0) && isPodSpec(document, plain.text, relativePath);
  };
  return templatedYamlOf(source).documents.filter(
    (document, index) => isPodSpec(document, text, relativePath) || looksLikePodSpec(index),
  );
}

function isPodSpec(document: YamlDocument, fileText: string, relativePath: string): boolean {
  const { root } = document;
  const metadata = child(root, 'metadata');
  if (!root || (!metadata && !child(root, 'spec'))) return false;

  const kind = textOf(child(root, 'kind'));
  // A wrong letter case in "Pod" is a fault for the rules to report.
  const isPod = kind?.toLowerCase() === 'pod';
  const isFromCluster = child(root, 'status') !== undefined || child(metadata, 'uid') !== undefined;
  if ((kind && !isPod) || isFromCluster) return false;

  const hasName = child(metadata, 'name') !== undefined;
  if (hasPodSpecPath(relativePath) && !hasName) return true;

  const containers = containersOf(root);
  const text = slice(fileText, document);
  const isTreeInDoubt = document.problems.length > 0 || /^ *\t|\0/m.test(text);
  if (containers.some(runsWorker)) return true;
  if (isTreeInDoubt && /-\s+["']?ansible-runner["']?\s+-\s+["']?worker/.test(text)) return true;
  if (hasName || child(metadata, 'generateName') || isWorkload(root)) return false;

  const names = containers.map((container) => textOf(child(container, 'name')));
  const hasWorker = names.includes(WORKER) || (isTreeInDoubt && /name:\s*worker\s/.test(text));
  if (!hasPodSpecName(relativePath)) return isPod && hasWorker;
  // A whole Pod with no name and no worker is more likely the template of a CI agent.
  const isForOtherTool = names.includes(JENKINS_AGENT) || (isPod && containers.length > 0 && !hasWorker);
  return !isForOtherTool;
}

/** A Deployment or a Job holds its pod in a template. */
const isWorkload = (root: Node): boolean => child(child(root, 'spec'), 'template') !== undefined;

function runsWorker(container: Node): boolean {
  const args = child(container, 'args');
  const words = textOf(args)?.split(/\s+/) ?? itemsOf(args).map(textOf);
  return words.includes('ansible-runner') && words.includes(WORKER);
}

/** This also finds containers at the wrong level or under a misspelt key, so that those mistakes are reported. */
function containersOf(root: Node): Node[] {
  if (isWorkload(root)) return [];
  const found: Node[] = [];
  walk(root, (node) => {
    for (const { key, value } of pairsOf(node)) {
      if (!/^containers?$/i.test(textOf(key) ?? '')) continue;
      if (value.kind === 'mapping') found.push(value);
      else found.push(...itemsOf(value));
    }
  });
  return found;
}
