import type { JsonType, Schema } from '../../server/src/core';
import type { Cluster } from './kubernetes';

interface OpenApiType {
  readonly $ref?: string;
  readonly allOf?: readonly OpenApiType[];
  readonly type?: JsonType;
  readonly format?: string;
  readonly enum?: readonly string[];
  readonly required?: readonly string[];
  readonly items?: OpenApiType;
  readonly properties?: Record<string, OpenApiType>;
  readonly additionalProperties?: OpenApiType;
}

const INT32 = { minimum: -(2 ** 31), maximum: 2 ** 31 - 1 };
const SCALARS: Record<string, Schema> = {
  Quantity: { type: ['string', 'number', 'null'], 'x-syntax': 'quantity' },
  IntOrString: { type: ['integer', 'string', 'null'] },
  Time: { type: ['string', 'null'] },
  FieldsV1: { type: ['object', 'null'] },
};
/**
 * These replace OpenAPI's lists of required fields, where the server's validation disagrees with them.
 * A pod spec needs no containers, since AWX's default pod has one.
 */
const REQUIRED: Record<string, readonly string[]> = {
  PodSpec: [],
  SecretVolumeSource: ['secretName'],
  ConfigMapVolumeSource: ['name'],
  HostAlias: ['ip'],
  Sysctl: ['name'],
  HTTPHeader: ['name'],
  SleepAction: [],
};

/** The Pod's names, types and enums, from a real API server's OpenAPI document. */
export async function podStructure(cluster: Cluster): Promise<Schema> {
  const document = JSON.parse((await cluster.send('GET', '/openapi/v3/api/v1')).body) as {
    components: { schemas: Record<string, OpenApiType> };
  };
  const { major, minor } = JSON.parse((await cluster.send('GET', '/version')).body) as Record<string, string>;
  const definitions = new Map<string, Schema>();

  const refer = (fullName: string): Schema => {
    const name = fullName.replace(/.*\./, '');
    if (!definitions.has(name)) {
      // The name is taken before the type is converted, since a type may refer to itself.
      definitions.set(name, {});
      definitions.set(name, SCALARS[name] ?? convert(document.components.schemas[fullName] ?? {}, name));
    }
    return { $ref: `#/definitions/${name}` };
  };

  const convert = (type: OpenApiType, name = ''): Schema => {
    const reference = type.$ref ?? type.allOf?.[0]?.$ref;
    if (reference) return refer(reference.replace(/.*\//, ''));
    // Go decodes null as "not set", and an empty string as an unset enum.
    const schema: { -readonly [Key in keyof Schema]: Schema[Key] } = { type: [type.type ?? 'object', 'null'] };
    if (type.enum) schema.enum = [...type.enum.filter(Boolean), '', null];
    if (type.format === 'int32') Object.assign(schema, INT32);
    if (type.items) schema.items = convert(type.items);
    if (type.additionalProperties) schema.additionalProperties = convert(type.additionalProperties);
    if (type.properties) {
      const fields = Object.entries(type.properties).map(([key, field]) => [key, convert(field)] as const);
      schema.properties = Object.fromEntries(fields);
      schema.additionalProperties = false;
    }
    const required = REQUIRED[name] ?? type.required ?? [];
    if (required.length > 0) schema.required = required;
    return schema;
  };

  const properties = {
    apiVersion: { type: ['string', 'null'], enum: ['v1', null] },
    kind: { type: ['string', 'null'], enum: ['Pod', null] },
    metadata: refer('io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta'),
    spec: refer('io.k8s.api.core.v1.PodSpec'),
    status: { type: ['object', 'null'], doNotSuggest: true },
  } as const;
  return {
    title: `AWX container-group pod spec (Kubernetes ${major}.${minor})`,
    type: 'object',
    properties,
    additionalProperties: false,
    definitions: Object.fromEntries([...definitions].sort(([a], [b]) => (a < b ? -1 : 1))),
  };
}
