import {
  addPair,
  anchor,
  changeTo,
  defineRule,
  fix,
  quote,
  replace,
  yamlString,
  type Finding,
  type Fix,
  type Rule,
} from '../../../core';
import { entryOf, get, stringOf, type StringValue } from '../../../syntax';
import { isUnset, serversIn } from '../fields';
import { parseImage } from '../images';
import type { OperatorFile, Resource } from '../model';
import { awx } from './examples';

/** The operator joins each of these with its `_version`. Without that, it fails on the first two and ignores the others. */
const FAILING_ALONE = ['image', 'redis_image'];
const IGNORED_ALONE = ['postgres_image', 'init_container_image'];

function moveTag({ source, value }: Resource, field: string, image: StringValue): Fix[] {
  const { repository, tag, hasDigest } = parseImage(image.value);
  const spec = get(value, 'spec');
  if (tag === undefined || hasDigest || entryOf(spec, `${field}_version`)) return [];
  const version = addPair(source.text, spec?.node, `${field}_version`, yamlString(tag));
  return fix(`Move the tag to "${field}_version"`, false, replace(anchor(image), repository), version);
}

function judgeImage(server: Resource, field: string, image: StringValue): Finding | undefined {
  const at = anchor(image);
  const versionField = `${field}_version`;
  const { repository, tag, hasDigest } = parseImage(image.value);
  if (!isUnset(server, versionField)) {
    if (tag === undefined || hasDigest) return undefined;
    const message = `The operator appends ${quote(versionField)} to this image, which has a tag already, so it cannot be pulled. Remove the tag.`;
    return { at, message, fixes: changeTo(at, repository) };
  }

  const advice = tag === undefined ? 'Add it.' : 'Move the tag there.';
  const fixes = moveTag(server, field, image);
  // AAP's operator has a version of its own to fall back on, for all that we know.
  if (FAILING_ALONE.includes(field) && !server.written.isAap) {
    return { at, message: `${quote(field)} needs ${quote(versionField)}, or the operator fails. ${advice}`, fixes };
  }
  const message = `Without ${quote(versionField)}, the operator does not use this image. ${advice}`;
  return { at, severity: 'warning', message, fixes };
}

function judgeLoneVersion(server: Resource, field: string): Finding | undefined {
  const version = entryOf(get(server.value, 'spec'), `${field}_version`);
  if (!version || !stringOf(version.value) || !isUnset(server, field)) return undefined;
  const message = `Without ${quote(field)}, the operator ignores ${quote(version.name)} and runs its own version. Set both, or neither.`;
  return { at: anchor(version.key), severity: 'information', message };
}

const imageAndVersion = defineRule<OperatorFile>({
  id: 'operator/image-without-version',
  severity: 'error',
  reason:
    "The operator makes an image's name from two fields, such as `image` and `image_version`. It fails on `image` or `redis_image` alone. It ignores `postgres_image` or `init_container_image` alone, which is a warning, and a version alone, which is information. `control_plane_ee_image` carries its own tag.",
  bad: awx('image: registry.example.com/awx:24.6.1'),
  good: awx('image: registry.example.com/awx\nimage_version: 24.6.1'),
  *check(file) {
    for (const server of serversIn(file)) {
      for (const field of [...FAILING_ALONE, ...IGNORED_ALONE]) {
        const image = get(server.value, 'spec', field);
        const isSet = image?.type === 'string' && image.value !== '';
        const finding = isSet ? judgeImage(server, field, image) : judgeLoneVersion(server, field);
        if (finding) yield finding;
      }
    }
  },
});

function* unpinnedImagesOf(server: Resource): Generator<Finding> {
  const spec = get(server.value, 'spec');
  const environment = get(spec, 'control_plane_ee_image');
  if (environment?.type === 'string' && environment.value !== '') {
    const { tag = 'latest', hasDigest } = parseImage(environment.value);
    if (tag === 'latest' && !hasDigest) {
      yield {
        at: anchor(environment),
        message:
          'On "latest", the receptor of the control plane can change whenever a pod starts, and may then no longer work with your nodes. Use the tag of your AWX release.',
      };
    }
  }
  const version = get(spec, 'image_version');
  if (version && stringOf(version) === 'latest' && !isUnset(server, 'image')) {
    yield {
      at: anchor(version),
      message:
        'On "latest", AWX can be upgraded whenever a pod starts, and a migration of its database cannot be undone. Name a release.',
    };
  }
}

const unpinnedImage = defineRule<OperatorFile>({
  id: 'operator/unpinned-image',
  severity: 'information',
  reason:
    "`control_plane_ee_image` holds the receptor that talks to every node. On `latest`, a pod that moves to another machine may get another receptor, with no change in your files. The same holds for AWX's own `image_version`.",
  bad: awx('control_plane_ee_image: quay.io/ansible/awx-ee:latest'),
  good: awx('control_plane_ee_image: quay.io/ansible/awx-ee:24.6.1'),
  check: (file) => serversIn(file).flatMap((server) => [...unpinnedImagesOf(server)]),
});

export const imageRules: readonly Rule<OperatorFile>[] = [imageAndVersion, unpinnedImage];
