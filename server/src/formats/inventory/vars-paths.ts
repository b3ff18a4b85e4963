import { basename, extname } from 'pathe';
import { YAML_EXTENSIONS } from './file-types';

const VARS_PATH = /^(.*)\/(group_vars|host_vars)\/([^/]+)(\/.*)?$/;

/** The parts of a vars file's path. */
export interface VarsPath {
  /** The folder that holds `group_vars` or `host_vars`. */
  readonly base: string;
  readonly kind: 'group' | 'host';
  /** The file or folder that is named after the group or host. */
  readonly entry: string;
  /** The rest of the path, where the entry is a folder. */
  readonly below: string | undefined;
}

export function varsPathOf(path: string): VarsPath | undefined {
  const [, base, folder, entry = '', below] = VARS_PATH.exec(path) ?? [];
  if (base === undefined) return undefined;
  return { base, kind: folder === 'group_vars' ? 'group' : 'host', entry, below };
}

/** The group or host that a vars file is named after. */
export function ownerOf(path: string): { kind: 'group' | 'host'; name: string } | undefined {
  const parts = varsPathOf(path);
  if (!parts) return undefined;
  const { kind, entry, below } = parts;
  return { kind, name: below ? entry : entry.replace(/\.(?:ya?ml|json)$/, '') };
}

/** In a group's or a host's folder Ansible skips any other extension, such as a certificate's. */
export function isLikelyVarsName(path: string): boolean {
  const isInFolder = varsPathOf(path)?.below !== undefined;
  return isVarsPath(path) && (!isInFolder || YAML_EXTENSIONS.includes(extname(path)));
}

export function isVarsPath(path: string): boolean {
  if (!VARS_PATH.test(path)) return false;
  const isTemplate = /\/templates\/(?:.*\/)?(?:group|host)_vars\/|\.j2$/.test(path);
  const isBackupOrProse = /^\.|~$|\.(?:md|rst|txt|license|bak|orig)$/.test(basename(path));
  return !isTemplate && !isBackupOrProse;
}
