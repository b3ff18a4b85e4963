import {
  cached,
  pasteDamageAt,
  pasteGaps,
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
import { kindsInTemplate, resourceDocuments, SCHEMAS, type Kind, type ResourceDocument } from './recognise';

export interface Resource {
  readonly source: Source;
  readonly kind: Kind;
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

/** `<fill me in>`, and what envsubst or Flux replaces. */
const PLACEHOLDER = /^<.*>$|\$\{\w+[^}]*\}/;

const REFUSAL = 'The resource cannot be applied.';
const DAMAGED_FIELDS = 'The resource is refused, or its damaged fields have no effect.';

/** Of the two kinds, only a mesh ingress is a node. */
const hiding = (kinds: readonly Kind[], gap: Gap): Gap => ({ ...gap, hidesMesh: kinds.includes('AWXMeshIngress') });

function readDocument(source: Source, { kind, document }: ResourceDocument): ReadDocument {
  const {
    value: loaded,
    problems,
    duplicates,
    broken,
  } = loadDocument(templatedYamlOf(source), document, withTemplates(goYaml2));
  const value = unknownWhere(loaded, PLACEHOLDER);
  const schemaFaults = broken ? [] : validate(value, validatorFor(SCHEMAS[kind]));
  const pasteDamage = pasteDamageAt(source, broken ? [document] : placesOfFaults(schemaFaults));
  const common = { pasteDamage, parses: !broken };
  if (pasteDamage.length > 0) {
    return { ...common, problems: [], duplicates: [], gaps: pasteGaps(pasteDamage).map((gap) => hiding([kind], gap)) };
  }
  if (broken) return { ...common, problems, duplicates, gaps: syntaxGaps(problems).map((gap) => hiding([kind], gap)) };
  return { ...common, problems, duplicates, gaps: [], resource: { source, kind, value, schemaFaults } };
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

/** Where in a Pod the operator pastes a field of a resource's `spec`. */
export function podPathOf(kind: Kind, field: string): Schema['x-pod-part'] {
  const spec = propertyOf(validatorFor(SCHEMAS[kind]).schema, 'spec');
  return propertyOf(spec, field)?.['x-pod-part'];
}
