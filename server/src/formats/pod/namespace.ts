import { defineFormat, yamlOf, type Definition, type Format, type Source } from '../../core';
import { child, stringValue, textOf } from '../../syntax';

function namespacesOf(source: Source): Definition[] {
  return yamlOf(source).documents.flatMap(({ root }) => {
    const metadata = child(root, 'metadata');
    const name = child(metadata, 'name');
    if (textOf(child(root, 'kind')) !== 'Namespace' || name?.kind !== 'scalar') return [];
    const level = child(child(metadata, 'labels'), 'pod-security.kubernetes.io/enforce');
    return { source, name: name.text, at: level ?? name, value: stringValue(textOf(level) ?? 'privileged') };
  });
}

/** Namespace manifests, read for the Pod Security level that they enforce. */
export const namespaceFormat: Format = defineFormat({
  kind: 'namespace',
  title: 'Namespace',
  role: 'context',
  exampleFile: 'namespace.yml',
  recognise: (file) => /kind["']?:\s*["']?Namespace/.test(file.text) && namespacesOf(file).length > 0,
  read: namespacesOf,
  rules: [],
  exports: { namespaces: (namespaces) => namespaces },
});
