import {
  anchor,
  embedString,
  mention,
  offersOf,
  templatedYamlOf,
  type Mention,
  type Offer,
  type OutlineItem,
  type Project,
  type RenamePlan,
  type RenameRequest,
  type Slot,
  type Source,
} from '../../core';
import { child, entriesOf, get, itemsOf, pairsOf, stringOf, textOf, type Node, type Scalar } from '../../syntax';
import { identitiesIn, identitiesOf } from './identity';
import type { OperatorFile } from './model';

const VOLUME_FIELD = /^(?:\w+_)?extra_volume(s|_mounts)$/;

/** The `name`s in a string that holds a YAML list. */
function namesInside(inner: Source): Scalar[] {
  return itemsOf(templatedYamlOf(inner).documents[0]?.root)
    .map((item) => child(item, 'name'))
    .filter((name) => name?.kind === 'scalar');
}

export const mentionsIn = ({ source, resources }: OperatorFile, project: Project): Mention[] =>
  resources.flatMap((resource) => {
    const { kind, value } = resource;
    const own = get(value, 'metadata', 'name');
    const names = kind === 'AWX' ? identitiesOf(resource, project).map(({ name }) => name) : [];
    const volumes = entriesOf(get(value, 'spec')).flatMap(({ name: field, value: { node } }) => {
      const defines = VOLUME_FIELD.exec(field)?.[1] === 's';
      const inner = VOLUME_FIELD.test(field) && node?.kind === 'scalar' ? embedString(source, node) : undefined;
      // The database's pod has volumes of its own.
      const scope = field.startsWith('postgres_') ? value : resource;
      return inner
        ? namesInside(inner).map((at): Mention => ({
            source: inner,
            at,
            name: at.text,
            kind: 'volume',
            defines,
            scope,
          }))
        : [];
    });
    return [
      ...names.flatMap((name) =>
        mention(source, own, { kind: 'AWX', defines: true }).map((each) => ({ ...each, name: name ?? each.name })),
      ),
      ...mention(source, get(value, 'spec', 'deployment_name'), { kind: 'AWX', defines: false }),
      ...volumes,
    ];
  });

export function planRename(
  { resources }: OperatorFile,
  { mention: { kind, scope } }: RenameRequest,
  project: Project,
): RenamePlan | undefined {
  const resource = resources.find((each) => each === scope || each.value === scope);
  if (kind !== 'volume' || !resource) return undefined;
  const fields = entriesOf(get(resource.value, 'spec')).filter(({ name }) => VOLUME_FIELD.test(name));
  const identities = identitiesOf(resource, project);
  if (identities.length === 0 || identities.some((identity) => identity.isPatched(String.raw`\w*extra_volume\w*`)))
    return { refusal: 'A kustomize patch has a part of these volumes and mounts.' };
  return fields.some(({ value }) => /\{%|name:\s*["']?\{\{|^\{\{/.test(textOf(value.node) ?? ''))
    ? { refusal: "A template hides a volume's or a mount's name, which may be this one." }
    : { moves: [] };
}

export const outlineOf = ({ resources }: OperatorFile): OutlineItem[] =>
  resources.map(({ kind, value }) => ({
    name: stringOf(get(value, 'metadata', 'name')) ?? kind,
    detail: kind,
    kind: 'entry',
    at: anchor(get(value, 'metadata', 'name') ?? value),
    whole: value.node,
  }));

export function offersIn({ path, before, isKey, chain: [root] }: Slot, project: Project): Iterable<Offer> {
  if (path === 'spec.deployment_name' && !isKey)
    return offersOf(
      identitiesIn(project, 'AWX').map(({ name }) => name),
      'AWX',
    );
  if (!path.endsWith('extra_volume_mounts') || !/\bname:\s*$/.test(before)) return [];
  const field = path.startsWith('spec.postgres_') ? 'postgres_extra_volumes' : 'extra_volumes';
  const holder: Node | undefined = pairsOf(child(root, 'spec')).find(({ key }) => textOf(key) === field)?.value;
  return offersOf(
    namesInside({ path: '', text: textOf(holder) ?? '', encoding: 'utf-8' }).map(({ text }) => text),
    'volume',
  );
}
