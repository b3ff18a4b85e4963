import { compareVersions, validate } from 'compare-versions';
import type { Project } from '../../core';
import { get, stringOf } from '../../syntax';
import { isUnset } from './fields';
import type { Resource } from './model';

export interface Image {
  readonly repository: string;
  readonly tag: string | undefined;
  readonly hasDigest: boolean;
}

export function parseImage(reference: string): Image {
  const [named = '', digest] = reference.split('@');
  // A colon before the last slash belongs to the registry's port.
  const colon = named.indexOf(':', named.lastIndexOf('/') + 1);
  const hasDigest = digest !== undefined;
  if (colon < 0) return { repository: named, tag: undefined, hasDigest };
  return { repository: named.slice(0, colon), tag: named.slice(colon + 1), hasDigest };
}

/** The last release that we know, with its operator and the newest receptor that its image of awx-ee may have. */
export const LAST_RELEASE = { awx: '24.6.1', operator: '2.19.1', receptor: '1.4.9' } as const;

const isAtMost = (version: string, last: string): boolean => validate(version) && compareVersions(version, last) <= 0;

/** The newest receptor that a control plane may run. Nothing where its image is not one of AWX's releases. */
export function newestReceptorOf(server: Resource, project: Project): string | undefined {
  if (server.written.isAap) return undefined;
  if (isUnset(server, 'control_plane_ee_image')) {
    const operator = project.settings(server.source.path).operatorVersion ?? LAST_RELEASE.operator;
    return isAtMost(operator, LAST_RELEASE.operator) ? LAST_RELEASE.receptor : undefined;
  }
  const { repository, tag = '' } = parseImage(stringOf(get(server.value, 'spec', 'control_plane_ee_image')) ?? '');
  const isRelease = repository.split('/').at(-1) === 'awx-ee' && isAtMost(tag, LAST_RELEASE.awx);
  return isRelease ? LAST_RELEASE.receptor : undefined;
}
