import { quote, series, type Place, type Source } from '../../core';
import { dataAt, fieldsOf, flagAt, leafAt, mapFrom, requoted, setAt, sizeOf, textAt, withoutField } from '../data/data';
import type { Data } from '../data/data';
import { readAsYaml11, sourceIn } from '../data/read';
import { fileNamedBy, manifestsIn } from './files';
import { applyOperation, type Failure } from './json-patch';
import { isOurs, OPERATOR_GROUPS } from './kustomization';
import { mergePatch, withoutIdentity, type Merging } from './merge';
import { hide, idOf, isBuiltIn, rememberId, withId, type Resource } from './resource';
import { failedPatch, unmatchedPatch } from './rules';
import { selectorOf } from './select';
import { mayHoldUnseen, spend, type Build } from './state';

/**
 * Applies an entry of `patches`, and gives the resources that are left. A legacy entry is one of `patchesJson6902`,
 * after which a renamed resource no longer answers to its old name.
 */
export function applyPatchEntry(build: Build, resources: Resource[], entry: Data, isLegacy: boolean): Resource[] {
  const path = leafAt(entry, 'path');
  const source = path ? fileNamedBy(build, path) : sourceIn(leafAt(entry, 'patch') ?? leafAt(entry, 'jsonOp'));
  return applyPatchText(build, resources, source, entry, isLegacy);
}

/** `source` is absent where the patch cannot be read. `entry` has its target and options, if there are any. */
export function applyPatchText(
  build: Build,
  resources: Resource[],
  source: Source | undefined,
  entry?: Data,
  isLegacy = false,
): Resource[] {
  spend(build, resources.length);
  const target = dataAt(entry, 'target');
  const selected = target ? resources.filter(selectorOf(target)) : resources;
  const documents = manifestsIn(build, source);
  if (!source || !documents) {
    selected.forEach(hide);
    return resources;
  }

  const [operations] = documents[0]?.kind === 'list' ? readAsYaml11(source).documents : [];
  if (operations?.kind === 'list') {
    if (!target) return withoutTarget(build, resources, entry?.from ?? operations.from);
    for (const resource of selected) {
      if (!isLegacy) rememberId(resource);
      applyOperations(build, resource, operations.items);
    }
    return resources;
  }

  const deleted = new Set<Resource>();
  for (const patch of documents) {
    const matches = target ? selected : namedBy(build, resources, patch);
    noteUse(build, source, patch, matches);
    for (const resource of matches) {
      const merged = merge(build, resource, patch, entry);
      if (merged) resource.data = merged;
      else deleted.add(resource);
    }
  }
  return resources.filter((resource) => !deleted.has(resource));
}

const placeOfName = (manifest: Data): Place => (dataAt(manifest, 'metadata', 'name') ?? manifest).from;

/** A patch of ours is checked only as a part of what it patches, so one that never applies leaves a gap. */
function noteUse({ project, patchUse }: Build, source: Source, patch: Data, matches: readonly Resource[]): void {
  const isChecked = source.embedding ? idOf(patch).group.endsWith(OPERATOR_GROUPS) : isOurs(project, source.path);
  if (!isChecked) return;
  const place = placeOfName(patch);
  patchUse.set(place, patchUse.get(place) === true || matches.some(({ isHidden }) => !isHidden));
}

function withoutTarget(build: Build, resources: Resource[], place: Place): Resource[] {
  const message = 'A JSON patch does not say what it is for, so Kustomize stops. Give this entry a "target".';
  build.report.fault(failedPatch, place, { message });
  resources.forEach(hide);
  return resources;
}

/** The resource that a patch with no target names. */
function namedBy(build: Build, resources: readonly Resource[], patch: Data): Resource[] {
  spend(build, resources.length);
  const id = idOf(patch);
  const matches = withId(resources, id);
  if (matches.length > 0 || mayHoldUnseen(build, id.group)) return matches;

  const ofKind = resources.filter(({ data }) => textAt(data, 'kind') === id.kind);
  const message = `No ${id.kind || 'resource'} of this build matches the patch for ${quote(id.name)}, so Kustomize stops.`;
  build.report.fault(unmatchedPatch, placeOfName(patch), {
    message: `${message} ${adviceOnMatch(patch, ofKind)}`,
    related: ofKind.slice(0, 3).map(({ data }) => ({ ...placeOfName(data), message: `This ${id.kind} is built` })),
  });
  // The patch was meant to complete one of these, and what they lack without it is no second fault.
  ofKind.forEach(hide);
  return [];
}

function adviceOnMatch(patch: Data, ofKind: readonly Resource[]): string {
  const wanted = idOf(patch);
  const ids = ofKind.map(({ data }) => idOf(data));
  const namesake = ids.find(({ name }) => name === wanted.name);
  if (ids.length === 0) return 'Add the resource, or remove the patch.';
  if (!namesake) return `The build has ${series([...new Set(ids.map(({ name }) => quote(name)))], 'and')}.`;
  if (namesake.namespace !== wanted.namespace) return `Give the patch the namespace ${quote(namesake.namespace)}.`;
  return 'Give the patch the "apiVersion" of the resource.';
}

const SHAPES = { leaf: 'a single value', list: 'a list', map: 'a mapping' };

export function conflictReporter({ report }: Build): Merging['onConflict'] {
  return (name, old, value) => {
    report.fault(failedPatch, value.from, {
      message: `${quote(name)} is ${SHAPES[value.kind]} here, but ${SHAPES[old.kind]} in what this is merged into, so Kustomize stops. Write both in one way.`,
      related: [{ ...old.from, message: 'The other value' }],
    });
  };
}

function merge(build: Build, resource: Resource, patch: Data, entry: Data | undefined): Data | undefined {
  spend(build, sizeOf(patch));
  const allowed = {
    name: flagAt(entry, 'options', 'allowNameChange') === true,
    kind: flagAt(entry, 'options', 'allowKindChange') === true,
  };
  if (allowed.name || allowed.kind) rememberId(resource);
  const customLists = build.hasOwnSchema ? 'unknown' : 'replaced';
  const merging: Merging = {
    lists: isBuiltIn(idOf(resource.data).group) ? 'built-in' : customLists,
    onConflict: conflictReporter(build),
  };
  const merged = mergePatch(resource.data, withoutIdentity(patch, allowed), merging);
  const isReplaced = merged !== undefined && !dataAt(merged, 'kind');
  // Kustomize ignores `$patch: replace` at the top of a patch, together with all else that the patch says.
  return isReplaced ? resource.data : merged;
}

function explain({ why }: Failure, operation: Data, kind: string): string {
  const path = quote(textAt(operation, 'path') ?? '');
  if (why === 'malformed') {
    return 'This is no JSON patch operation, so Kustomize stops. Give it a "path", and as its "op" add, remove, replace, move, copy or test.';
  }
  if (why === 'differs') return `The ${kind} has another value at ${path}, so the test fails, and Kustomize stops.`;
  const advice =
    textAt(operation, 'op') === 'remove' ? 'Drop this operation.' : 'Add the list or mapping itself first.';
  return `The path ${path} leads to nothing in the ${kind}, so Kustomize stops. ${advice}`;
}

function applyOperations(build: Build, resource: Resource, operations: readonly Data[]): void {
  const { kind } = idOf(resource.data);
  // During a build each resource has annotations of Kustomize's own, so one can always be added to them.
  const annotations = dataAt(resource.data, 'metadata', 'annotations') ?? mapFrom({}, resource.data.from);
  let data = setAt(resource.data, ['metadata', 'annotations'], annotations);
  for (const operation of operations) {
    const result = applyOperation(data, operation);
    if (result.kind !== 'failure') {
      data = result;
      continue;
    }
    if (!resource.isHidden) {
      const place = (dataAt(operation, result.why === 'malformed' ? 'op' : 'path') ?? operation).from;
      build.report.fault(failedPatch, place, { message: explain(result, operation, kind) });
    }
    hide(resource);
    return;
  }
  spend(build, sizeOf(data));
  resource.data = requoted(withoutEmptyAnnotations(data));
}

function withoutEmptyAnnotations(data: Data): Data {
  const metadata = dataAt(data, 'metadata');
  const isEmpty = metadata?.kind === 'map' && fieldsOf(dataAt(metadata, 'annotations')).size === 0;
  return isEmpty ? setAt(data, ['metadata'], withoutField(metadata, 'annotations')) : data;
}
