import {
  cached,
  pasteDamageAt,
  pasteGaps,
  PIPELINE_PLACEHOLDER,
  placesOfFaults,
  propertyOf,
  syntaxGaps,
  templatedYamlOf,
  validate,
  validatorFor,
  type Gap,
  type Lookalike,
  type PastedModel,
  type Schema,
  type SchemaFault,
  type Source,
  type YamlModel,
} from '../../core';
import { unrenderedGap } from '../../render/unrendered';
import { goYaml2, loadDocument, unknownWhere, withTemplates, type Loaded, type Value } from '../../syntax';
import { controllerOf, hasNoController, withDefaultRoute } from './aap';
import type { Kind, WrittenKind } from './kinds';
import { kindsInTemplate, resourceDocuments, type ResourceDocument } from './recognise';

export interface Resource {
  readonly source: Source;
  readonly kind: Kind;
  readonly written: WrittenKind;
  /** For a platform, this is the controller that it makes. */
  readonly value: Value;
  readonly schemaFaults: readonly SchemaFault[];
}

export interface OperatorFile extends YamlModel, PastedModel {
  readonly resources: readonly Resource[];
  /** A gap for each document that could not be read as a resource. */
  readonly unreadDocuments: readonly Gap[];
}

interface ReadDocument extends Pick<Loaded, 'problems' | 'duplicates'> {
  readonly resource?: Resource;
  readonly pasteDamage: readonly Lookalike[];
  /** The document parses, so the cluster may take it in spite of its pasted characters. */
  readonly parses: boolean;
  readonly gaps: readonly Gap[];
}

const REFUSAL = 'The resource cannot be applied.';
const DAMAGED_FIELDS = 'The resource is refused, or its damaged fields have no effect.';

/** Only a mesh ingress is a node. */
function hiding(kinds: readonly WrittenKind[], gap: Gap): Gap {
  return { ...gap, hidesMesh: kinds.some(({ actsAs }) => actsAs === 'AWXMeshIngress') };
}

/** The resource in the shape that AWX's own operator has for it, so that one set of rules serves both operators. */
function inCommonShape({ isAap, isPlatform, actsAs }: WrittenKind, value: Value): Value {
  if (isPlatform) return controllerOf(value);
  return isAap && actsAs === 'AWXMeshIngress' ? withDefaultRoute(value) : value;
}

function readDocument(source: Source, { kind, document }: ResourceDocument): ReadDocument {
  const {
    value: loaded,
    problems,
    duplicates,
    broken,
  } = loadDocument(templatedYamlOf(source), document, withTemplates(goYaml2));
  const value = unknownWhere(loaded, PIPELINE_PLACEHOLDER);
  const schemaFaults = broken ? [] : validate(value, validatorFor(kind.schema));
  const pasteDamage = pasteDamageAt(source, broken ? [document] : placesOfFaults(schemaFaults));
  const common = { pasteDamage, parses: !broken };
  if (pasteDamage.length > 0) {
    return { ...common, problems: [], duplicates: [], gaps: pasteGaps(pasteDamage).map((gap) => hiding([kind], gap)) };
  }
  if (broken) return { ...common, problems, duplicates, gaps: syntaxGaps(problems).map((gap) => hiding([kind], gap)) };
  const read = { ...common, problems, duplicates, gaps: [] };
  if (kind.isPlatform && hasNoController(value)) return read;
  const resource = { source, kind: kind.actsAs, written: kind, value: inCommonShape(kind, value), schemaFaults };
  return { ...read, resource };
}

export const readOperatorFile: (source: Source) => OperatorFile = cached((source) => {
  const templateGap = unrenderedGap(source);
  if (templateGap) {
    const unreadDocuments = [hiding(kindsInTemplate(source), templateGap)];
    return { source, refusal: REFUSAL, problems: [], duplicates: [], pasteDamage: [], resources: [], unreadDocuments };
  }

  const documents = resourceDocuments(source).map((document) => readDocument(source, document));
  const problems = documents.flatMap((document) => document.problems);
  // One finding stands for all the pasted characters of a file.
  const pasted = documents.find(({ pasteDamage }) => pasteDamage.length > 0);
  return {
    source,
    refusal: pasted?.parses && problems.length === 0 ? DAMAGED_FIELDS : REFUSAL,
    problems,
    duplicates: documents.flatMap(({ duplicates }) => duplicates),
    pasteDamage: pasted?.pasteDamage ?? [],
    resources: documents.flatMap(({ resource }) => resource ?? []),
    unreadDocuments: documents.flatMap(({ gaps }) => gaps),
  };
});

/** The schema of a field in a resource's `spec`, or in a platform's `spec.controller`. */
export function fieldSchemaOf({ schema, isPlatform }: WrittenKind, field: string): Schema | undefined {
  const spec = propertyOf(validatorFor(schema).schema, 'spec');
  return propertyOf(isPlatform ? propertyOf(spec, 'controller') : spec, field);
}

/** Where in a Pod the operator pastes a field. A group's whole pod spec is not pasted, and is a document of its own. */
export function podPathOf(kind: WrittenKind, field: string): Schema['x-pod-part'] {
  return kind.actsAs === 'AnsibleInstanceGroup' ? undefined : fieldSchemaOf(kind, field)?.['x-pod-part'];
}
