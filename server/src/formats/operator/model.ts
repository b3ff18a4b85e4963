import {
  cached,
  isHelmTemplate,
  templatedYamlOf,
  templateLogicIn,
  validate,
  validatorFor,
  type SchemaFault,
  type Source,
  type YamlModel,
} from '../../core';
import {
  child,
  goYaml2,
  loadDocument,
  textOf,
  unknownWhere,
  withTemplates,
  type Node,
  type Value,
  type YamlDocument,
} from '../../syntax';

export const SCHEMAS = { AWX: 'awx-resource', AWXMeshIngress: 'awx-mesh-ingress' } as const;
export type Kind = keyof typeof SCHEMAS;

export interface Resource {
  readonly source: Source;
  readonly kind: Kind;
  readonly value: Value;
  readonly schemaFaults: readonly SchemaFault[];
}

export interface OperatorFile extends YamlModel {
  readonly resources: readonly Resource[];
}

/** `<fill me in>`, and what envsubst or Flux replaces. */
const PLACEHOLDER = /^<.*>$|\$\{\w+[^}]*\}/;

export function kindOf(root: Node | undefined): Kind | undefined {
  const kind = textOf(child(root, 'kind'));
  return textOf(child(root, 'apiVersion'))?.startsWith('awx.ansible.com/') &&
    (kind === 'AWX' || kind === 'AWXMeshIngress')
    ? kind
    : undefined;
}

export function resourceDocuments(source: Source): YamlDocument[] {
  const { text } = source;
  if (!text.includes('awx.ansible.com/') || isHelmTemplate(text) || templateLogicIn(source)) return [];
  return templatedYamlOf(source).documents.filter(({ root }) => kindOf(root));
}

export const readOperatorFile: (source: Source) => OperatorFile = cached((source) => {
  const documents = resourceDocuments(source).map((document) => ({
    kind: kindOf(document.root) ?? 'AWX',
    ...loadDocument(templatedYamlOf(source), document, withTemplates(goYaml2)),
  }));
  return {
    source,
    refusal: 'The resource cannot be applied.',
    problems: documents.flatMap(({ problems }) => problems),
    duplicates: documents.flatMap(({ duplicates }) => duplicates),
    resources: documents
      .filter(({ broken }) => !broken)
      .map(({ kind, value: loaded }) => {
        const value = unknownWhere(loaded, PLACEHOLDER);
        return { source, kind, value, schemaFaults: validate(value, validatorFor(SCHEMAS[kind])) };
      }),
  };
});
