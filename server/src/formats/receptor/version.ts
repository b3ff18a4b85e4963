import { compareVersions } from 'compare-versions';
import type { Project } from '../../core';
import type { ReceptorConfig } from './model';

/** The version that the settings name for this file. */
export const versionOf = ({ source }: ReceptorConfig, project: Project): string | undefined =>
  project.settings(source.path).receptorVersion;

/** Where the settings name no version, a current one is assumed, so the answer is false. */
export function isBefore(config: ReceptorConfig, project: Project, release: string): boolean {
  const version = versionOf(config, project);
  return version !== undefined && compareVersions(version, release) < 0;
}
