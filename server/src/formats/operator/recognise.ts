import { asItLooks, templatedYamlOf, type Source } from '../../core';
import { topLevelValues, unrenderedGap } from '../../render/unrendered';
import { child, slice, textOf, type Node, type YamlDocument } from '../../syntax';

export const SCHEMAS = { AWX: 'awx-resource', AWXMeshIngress: 'awx-mesh-ingress' } as const;
export type Kind = keyof typeof SCHEMAS;

export interface ResourceDocument {
  readonly kind: Kind;
  readonly document: YamlDocument;
}

const API_GROUP = 'awx.ansible.com/';

/** A script or a manual may quote a resource, so only a file with such a name is judged by its lines. */
const MANIFEST_NAME = /\.(?:ya?ml|json)$/;
const TEMPLATE_NAME = /\.(?:ya?ml|j2|jinja2?|tpl)$/;

const isKind = (text: string | undefined): text is Kind => text === 'AWX' || text === 'AWXMeshIngress';

export function kindOf(root: Node | undefined): Kind | undefined {
  const kind = textOf(child(root, 'kind'));
  const isOurs = textOf(child(root, 'apiVersion'))?.startsWith(API_GROUP);
  return isOurs && isKind(kind) ? kind : undefined;
}

function kindsInLines(text: string): Kind[] {
  const isOurs = topLevelValues(text, 'apiVersion').some((version) => version.startsWith(API_GROUP));
  return isOurs ? topLevelValues(text, 'kind').filter(isKind) : [];
}

export function isOperatorFile(source: Source): boolean {
  if (!source.text.includes(API_GROUP)) return false;
  return unrenderedGap(source) ? kindsInTemplate(source).length > 0 : resourceDocuments(source).length > 0;
}

/** The kinds of resource that a Helm or Jinja template may render. */
export function kindsInTemplate({ path, text }: Source): Kind[] {
  return TEMPLATE_NAME.test(path) ? kindsInLines(text) : [];
}

export function resourceDocuments(source: Source): ResourceDocument[] {
  return templatedYamlOf(source).documents.flatMap((document, index) => {
    const kind = kindOf(document.root) ?? kindOfDamaged(source, document, index);
    return kind ? { kind, document } : [];
  });
}

/** A syntax error or a pasted character can hide a document's kind from its tree. */
function kindOfDamaged(source: Source, document: YamlDocument, index: number): Kind | undefined {
  if (!MANIFEST_NAME.test(source.path)) return undefined;
  const plain = asItLooks(source);
  const kindAsItLooks = plain && kindOf(templatedYamlOf(plain).documents[index]?.root);
  if (kindAsItLooks) return kindAsItLooks;
  return document.problems.length > 0 ? kindsInLines(slice(source.text, document))[0] : undefined;
}
