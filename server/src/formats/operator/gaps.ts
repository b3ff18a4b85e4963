import { anchor, embedString, hiddenValueGaps, templateLogicIn, type Gap, type Project } from '../../core';
import { entriesOf, get } from '../../syntax';
import { fieldSchemaOf, podPathOf, type OperatorFile, type Resource } from './model';
import { isInOwnCrd } from './own-crd';

export function* gapsOf({ unreadDocuments, resources }: OperatorFile, project: Project): Generator<Gap> {
  yield* unreadDocuments;
  for (const resource of resources) {
    yield* templatedValueGaps(resource);
    yield* templatedStringGaps(resource);
    yield* unknownFieldGaps(resource);
    yield* ownFieldGaps(resource, project);
  }
}

/** Links are made to a hop by its name and its host name, so only those can hide a part of the mesh. */
function templatedValueGaps({ kind, value }: Resource): Gap[] {
  const gaps = hiddenValueGaps(value);
  if (kind !== 'AWXMeshIngress') return gaps;
  const naming = [
    get(value, 'metadata'),
    get(value, 'metadata', 'name'),
    get(value, 'spec'),
    get(value, 'spec', 'external_hostname'),
  ];
  return gaps.map((gap) => ({ ...gap, hidesMesh: naming.some((part) => part?.node === gap.at) }));
}

/** A string with an expression is a templated value already. This finds those that have only statements. */
function* templatedStringGaps({ source, written, value: resource }: Resource): Generator<Gap> {
  for (const { name, value } of entriesOf(get(resource, 'spec'))) {
    if (value.type !== 'string' || value.node?.kind !== 'scalar' || !podPathOf(written, name)) continue;
    if (!templateLogicIn(embedString(source, value.node))) continue;
    yield { at: anchor(value), cause: 'template', reason: 'A templated value is not checked.' };
  }
}

/** Such a field gets no finding, since it may be real. It may as well be misspelt, so the file is not called clean. */
function* unknownFieldGaps({ written, value }: Resource): Generator<Gap> {
  if (!written.isAap) return;
  for (const { name, key } of entriesOf(get(value, 'spec'))) {
    if (fieldSchemaOf(written, name)) continue;
    const reason = "AAP's operator has no public schema, so a field that AWX's operator lacks is not checked.";
    yield { at: anchor(key), cause: 'unread', reason };
  }
}

function* ownFieldGaps(resource: Resource, project: Project): Generator<Gap> {
  for (const fault of resource.schemaFaults) {
    if (fault.type !== 'unknown-key' || !isInOwnCrd(resource, fault, project)) continue;
    yield {
      at: anchor(fault.entry.key),
      cause: 'unread',
      reason: "A field that only the project's own CRD has is not checked.",
    };
  }
}
