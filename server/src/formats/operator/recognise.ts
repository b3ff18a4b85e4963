import { asItLooks, templatedYamlOf, type Source } from '../../core';
import { topLevelValues, unrenderedGap } from '../../render/unrendered';
import { child, slice, textOf, type Node, type YamlDocument } from '../../syntax';
import { WRITTEN_KINDS, type WrittenKind } from './kinds';

export interface ResourceDocument {
  readonly kind: WrittenKind;
  readonly document: YamlDocument;
}

/** A script or a manual may quote a resource, so only a file with such a name is judged by its lines. */
const MANIFEST_NAME = /\.(?:ya?ml|json)$/;
const TEMPLATE_NAME = /\.(?:ya?ml|j2|jinja2?|tpl)$/;

function kindsAmong(
  names: readonly (string | undefined)[],
  apiVersions: readonly (string | undefined)[],
): WrittenKind[] {
  const hasGroup = ({ apiGroup }: WrittenKind): boolean => apiVersions.some((each) => each?.startsWith(`${apiGroup}/`));
  return WRITTEN_KINDS.filter((kind) => names.includes(kind.name) && hasGroup(kind));
}

export function kindOf(root: Node | undefined): WrittenKind | undefined {
  return kindsAmong([textOf(child(root, 'kind'))], [textOf(child(root, 'apiVersion'))])[0];
}

const kindsInLines = (text: string): WrittenKind[] =>
  kindsAmong(topLevelValues(text, 'kind'), topLevelValues(text, 'apiVersion'));

export function isOperatorFile(source: Source): boolean {
  const { text } = source;
  if (!text.includes('.ansible.com/')) return false;
  if (!WRITTEN_KINDS.some(({ name, apiGroup }) => text.includes(`${apiGroup}/`) && text.includes(name))) return false;
  return unrenderedGap(source) ? kindsInTemplate(source).length > 0 : resourceDocuments(source).length > 0;
}

/** The kinds of resource that a Helm or Jinja template may render. */
export function kindsInTemplate({ path, text }: Source): WrittenKind[] {
  return TEMPLATE_NAME.test(path) ? kindsInLines(text) : [];
}

export function resourceDocuments(source: Source): ResourceDocument[] {
  return templatedYamlOf(source).documents.flatMap((document, index) => {
    const kind = kindOf(document.root) ?? kindOfDamaged(source, document, index);
    return kind ? { kind, document } : [];
  });
}

/** A syntax error or a pasted character can hide a document's kind from its tree. */
function kindOfDamaged(source: Source, document: YamlDocument, index: number): WrittenKind | undefined {
  if (!MANIFEST_NAME.test(source.path)) return undefined;
  const plain = asItLooks(source);
  const kindAsItLooks = plain && kindOf(templatedYamlOf(plain).documents[index]?.root);
  if (kindAsItLooks) return kindAsItLooks;
  return document.problems.length > 0 ? kindsInLines(slice(source.text, document))[0] : undefined;
}
