import type { ValidateFunction } from 'ajv';
import type { Json } from '../../syntax';
import { loadLate } from '../late';
import { cached } from '../source';

export type JsonType = 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean' | 'null';

/** The part of JSON Schema that ours use. Once loaded, every `$ref` is replaced by what it refers to. */
export interface Schema {
  readonly $ref?: string;
  readonly definitions?: Readonly<Record<string, Schema>>;
  readonly title?: string;
  readonly description?: string;
  readonly type?: JsonType | readonly JsonType[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly required?: readonly string[];
  readonly items?: Schema;
  readonly enum?: readonly Json[];
  readonly examples?: readonly Json[];
  readonly default?: Json;
  readonly minimum?: number;
  readonly exclusiveMinimum?: number;
  readonly maximum?: number;
  readonly pattern?: string;
  /** Says in words what `pattern` demands, as in VS Code's schemas. */
  readonly patternErrorMessage?: string;
  readonly doNotSuggest?: boolean;
  /** The keys that completion writes with a new mapping, where they are not just the required ones. */
  readonly 'x-usual'?: readonly string[];
  /** The first release that has the key. */
  readonly 'x-since'?: string;
  /** The first release that no longer has it. */
  readonly 'x-until'?: string;
  /** A finer type than JSON has, for rules: `duration`, `quantity`. */
  readonly 'x-syntax'?: string;
  /** Its keys are Ansible variables, beside which users keep their secrets. */
  readonly 'x-variables'?: boolean;
  /** The value is the part of a Pod at this path, where 0 is any item of a list. A string holds that part as YAML. */
  readonly 'x-pod-part'?: readonly (string | 0)[];
  /** In receptor's schema, the field that an entry's one-line form sets. */
  readonly 'x-main'?: string;
  /** In receptor's schema, how often an entry may appear. */
  readonly 'x-count'?: 'once' | 'alone';
}

export interface Validator {
  /** This copy of the schema has no descriptions. */
  readonly schema: Schema;
  readonly validate: ValidateFunction;
}

/** A schema in which each `$ref` is replaced by what it refers to. */
const link = cached((root: Schema): Schema => {
  const linked = cached((schema: Schema): Schema => {
    const target = schema.$ref === undefined ? undefined : root.definitions?.[schema.$ref.replace(/.*\//, '')];
    const { properties, items, additionalProperties: others, ...rest } = { ...target, ...schema };
    let fields: Record<string, Schema> | undefined;
    // The parts are linked on first use, because a schema may refer to itself: a group's children are groups.
    return {
      ...rest,
      get properties() {
        if (!properties) return undefined;
        fields ??= Object.fromEntries(Object.entries(properties).map(([key, part]) => [key, linked(part)]));
        return fields;
      },
      get items() {
        return items && linked(items);
      },
      get additionalProperties() {
        return typeof others === 'object' ? linked(others) : others;
      },
    };
  });
  return linked(root);
});

/** The validator that the build compiled from `schemas/NAME.schema.json`. */
export function validatorFor(name: string): Validator {
  const { schema, validate } = loadLate(`validators/${name}.js`) as Validator;
  return { schema: link(schema), validate };
}

/** The same schema with its descriptions, which only completion and hover need. */
export const describedSchema = (name: string): Schema => link(loadLate(`schemas/${name}.schema.json`) as Schema);

export function typesOf(schema: Schema | undefined): readonly JsonType[] {
  const type = schema?.type;
  return typeof type === 'string' ? [type] : (type ?? []);
}

export const keysOf = (schema: Schema | undefined): string[] => Object.keys(schema?.properties ?? {});

/** The schema of a key that `schema` names. */
export function propertyOf(schema: Schema | undefined, key: string): Schema | undefined {
  const properties = schema?.properties;
  return properties && Object.hasOwn(properties, key) ? properties[key] : undefined;
}

/** The schema of any key or index, named or not. */
export function schemaBelow(schema: Schema | undefined, step: string | number): Schema | undefined {
  if (typeof step === 'number') return schema?.items;
  const others = schema?.additionalProperties;
  return propertyOf(schema, step) ?? (typeof others === 'object' ? others : undefined);
}

/** The described schema of the part of a Pod that a value is or holds. */
export function podPartOf(schema: Schema | undefined): Schema | undefined {
  return schema?.['x-pod-part']?.reduce<Schema | undefined>(schemaBelow, describedSchema('pod'));
}

/** The schema of the YAML that a string holds. */
export function yamlHeldBy(schema: Schema | undefined): Schema | undefined {
  return typesOf(schema).includes('string') ? podPartOf(schema) : undefined;
}
