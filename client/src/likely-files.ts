import { lstat, readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';

const LIKELY_PATH =
  /receptor|container[-_]?group|pod[-_]?spec|inventor(?:y|ies)|\/hosts|(?:group|host)_vars\/|ansible\.cfg$|\.meshwright\.ya?ml$/i;

/** Words that a file of ours has, whatever its name. Pasting may have turned a hyphen into another character. */
const LIKELY_TEXTS = [
  // A receptor configuration.
  /(?:tcp|udp|ws)[^\w ]{1,2}(?:listener|peer)|control[^\w ]{1,2}service|local[^\w ]{1,2}only/i,
  /work[^\w ]{1,2}(?:command|kubernetes|signing|verification)/i,
  // A pod spec.
  /ansible-runner|\bname\W{1,4}worker\b/,
  // An inventory, a playbook or a resource of the operator.
  /ansible[_.]|:(?:vars|children)\]|\ball\W+(?:hosts|children|vars)\W?\s*:/,
  // The operator's Helm chart, or its values.
  /awx-operator|\bAWX["']?\s*:/,
  // Configuration as code.
  /instance_group|controller_instances|awx\.awx|pod_spec_override|is_container_group|peers_from_control_nodes/,
  // A comment of ours.
  /meshwright:/,
];

/** Whether a file may be ours. The guess is cheap and generous, and spares most projects starting the server. */
export const isLikelyFile = (path: string, text: string): boolean =>
  LIKELY_PATH.test(path) || LIKELY_TEXTS.some((words) => words.test(text));

const SKIPPED_FOLDER = /(?:^|[\\/])(?:\.git|\.hg|\.svn|node_modules|__pycache__)(?:[\\/]|$)/;

/** The name of a data file, or a name with no extension, as an inventory often has. */
const DATA_NAME = /\.(?:ya?ml|json|conf|cfg|ini|toml|txt|j2|jinja2?|tpl|example|sample)$|^[^.]+$/i;

/** As in the server, a file that is named like an SSH key is never opened. */
const KEY_NAME = /^id_/i;

const MAX_FILE_BYTES = 20 * 2 ** 20;

/** A larger folder is left to the server, which skips what git ignores. */
const MAX_ENTRIES = 20_000;

/** Whether a path within `root` is a file that may be ours, or a folder that holds one. Links are not followed. */
export async function holdsLikelyFile(root: string, relativePath = '.'): Promise<boolean> {
  const queue = [relativePath];
  for (const entry of queue) {
    if (SKIPPED_FOLDER.test(entry)) continue;
    const { names, isLikely } = await lookAt(root, entry).catch(() => NOTHING);
    if (isLikely || queue.length + names.length > MAX_ENTRIES) return true;
    for (const name of names) queue.push(join(entry, name));
  }
  return false;
}

interface Look {
  /** What a folder holds. */
  readonly names: readonly string[];
  readonly isLikely: boolean;
}

const NOTHING: Look = { names: [], isLikely: false };

async function lookAt(root: string, relativePath: string): Promise<Look> {
  const path = join(root, relativePath);
  // The root may itself be a link, which the user has opened.
  const stats = relativePath === '.' ? undefined : await lstat(path);
  if (!stats || stats.isDirectory()) return { names: await readdir(path), isLikely: false };
  if (!stats.isFile()) return NOTHING;

  const name = basename(path);
  const plainPath = `/${relativePath.replaceAll('\\', '/')}`;
  // A file of variables is named after its host, which may end in anything.
  if (!DATA_NAME.test(name)) return { names: [], isLikely: plainPath.includes('/host_vars/') };
  const mayRead = !KEY_NAME.test(name) && stats.size <= MAX_FILE_BYTES;
  return { names: [], isLikely: isLikelyFile(plainPath, mayRead ? await readFile(path, 'utf8') : '') };
}
