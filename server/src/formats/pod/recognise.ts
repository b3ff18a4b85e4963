import { isHelmTemplate, templatedYamlOf, type Source } from '../../core';
import { child, itemsOf, textOf, walk, type Node, type YamlDocument } from '../../syntax';
import { WORKER } from './effective';

const POD_SPEC_PATH = /container[-_]?group|pod[-_]?spec[-_]?override/i;

export const hasPodSpecPath = (relativePath: string): boolean => POD_SPEC_PATH.test(relativePath);

/** `relativePath` is from the project's root, so that the checkout's own name decides nothing. */
export function podDocuments(source: Source, relativePath: string): YamlDocument[] {
  const { text } = source;
  const named = hasPodSpecPath(relativePath);
  if (!/\b(?:spec|metadata)["']?\s*:/.test(text) || (!named && !text.includes(WORKER)) || isHelmTemplate(text))
    return [];
  return templatedYamlOf(source).documents.filter((document) => isPodSpec(document, text, named));
}

function isPodSpec({ root, problems, start, end }: YamlDocument, text: string, named: boolean): boolean {
  const [metadata, spec] = [child(root, 'metadata'), child(root, 'spec')];
  const kind = textOf(child(root, 'kind'));
  // A wrong letter case in "Pod" is a fault of ours to report.
  const isPod = kind?.toLowerCase() === 'pod';
  if (!root || (!metadata && !spec) || (kind && !isPod) || child(root, 'status') || child(metadata, 'uid'))
    return false;
  const hasName = child(metadata, 'name') !== undefined;
  if (named && !hasName) return true;

  const containers = containersOf(root);
  const own = text.slice(start, end);
  const isGuessed = problems.length > 0 || /^ *\t/m.test(own);
  const argsOf = (container: Node): (string | undefined)[] => {
    const args = child(container, 'args');
    return textOf(args)?.split(/\s+/) ?? itemsOf(args).map(textOf);
  };
  const runsWorker = containers.map(argsOf).some((args) => args.includes('ansible-runner') && args.includes(WORKER));
  if (runsWorker || (isGuessed && /-\s+["']?ansible-runner["']?\s+-\s+["']?worker/.test(own))) return true;
  const hasWorker = containers.some((container) => textOf(child(container, 'name')) === WORKER);
  return (
    isPod && !hasName && !child(metadata, 'generateName') && (hasWorker || (isGuessed && /name:\s*worker\s/.test(own)))
  );
}

/** Also finds them one level off, or under a misspelt key, so that those slips are reported. */
function containersOf(root: Node): Node[] {
  const found: Node[] = [];
  if (child(child(root, 'spec'), 'template')) return found;
  walk(root, (node) => {
    for (const { key, value } of node.kind === 'mapping' ? node.pairs : []) {
      if (/^containers?$/i.test(textOf(key) ?? ''))
        found.push(...(value.kind === 'mapping' ? [value] : itemsOf(value)));
    }
  });
  return found;
}
