import { appendFile, lstat, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Parser } from 'tar/parse';
import { codeOf, LiveError } from '../errors';
import { text } from '../json';
import type { AwxClient } from './client';

/** Files by their paths below one top folder. */
export interface Bundle {
  readonly name: string;
  readonly files: ReadonlyMap<string, Buffer>;
}

interface Entry {
  readonly path: string;
  readonly type: string;
  readonly chunks: readonly Buffer[];
}

const MAX_BYTES = 8 * 1024 * 1024;
/** Even an empty file or folder takes room on the disk. AWX's own bundle has 8 files, at most 5 deep. */
const MAX_FILES = 100;
const MAX_DEPTH = 10;
const TAR_BLOCK_BYTES = 512;
/** No `..`, and no dot file, such as a `.git` or `.vscode` that would run something. */
const SAFE_PATH = /^\w[\w.-]*(?:\/\w[\w.-]*)+$/;

const unsafe = (why: string): LiveError => new LiveError('rejected', `The bundle was not unpacked: ${why}.`);

const isKey = (path: string, content: Buffer): boolean => path.endsWith('.key') || content.includes('PRIVATE KEY-----');

/** Each download has a new key and certificate. */
export async function downloadBundle(client: AwxClient, instanceId: number, signal?: AbortSignal): Promise<Bundle> {
  const archive = await client.download(`instances/${instanceId}/install_bundle/`, signal);
  const entries = await unpack(archive).catch(() => {
    throw unsafe(`it is no gzipped tar of under ${MAX_BYTES / 2 ** 20} MB`);
  });
  const files = entries.filter(({ type }) => type !== 'Directory');
  if (files.length > MAX_FILES) throw unsafe(`it has more than ${MAX_FILES} files`);
  const [name] = files[0]?.path.split('/') ?? [];
  if (name === undefined) throw unsafe('it is empty');
  for (const { path, type } of files) {
    const isPlainFile = type === 'File' && SAFE_PATH.test(path) && path.startsWith(`${name}/`);
    if (!isPlainFile) throw unsafe(`"${text(path)}" is no plain file inside its folder`);
    if (path.split('/').length > MAX_DEPTH) throw unsafe(`it has folders more than ${MAX_DEPTH} deep`);
  }
  return { name, files: new Map(files.map(({ path, chunks }) => [path, Buffer.concat(chunks)])) };
}

async function unpack(archive: Buffer): Promise<Entry[]> {
  const tar = gunzipSync(archive, { maxOutputLength: MAX_BYTES });
  const entries: Entry[] = [];
  const parser = new Parser({
    strict: true,
    onReadEntry(entry): void {
      const chunks: Buffer[] = [];
      entries.push({ path: entry.path, type: entry.type, chunks });
      entry.on('data', (chunk) => chunks.push(chunk));
    },
  });
  await new Promise((resolve, reject) => {
    parser.on('end', resolve).on('error', reject);
    // The parser inflates whatever starts like a compressed file, past our limit, and no option turns that off.
    // After an empty block, which it skips, it takes all that follows for plain tar.
    parser.end(Buffer.concat([Buffer.alloc(TAR_BLOCK_BYTES), tar]));
  });
  return entries;
}

const ignoreFileOf = (path: string): string => `${dirname(path)}/.gitignore`;

/** The bundle's files that are in a folder already, with other content. It refuses a link, which could lead anywhere. */
export async function conflictsIn(folder: string, { files }: Bundle): Promise<string[]> {
  const paths = [...files].flatMap(([path, content]) => (isKey(path, content) ? [path, ignoreFileOf(path)] : [path]));
  const steps = new Set(
    paths.flatMap((path) => path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'))),
  );
  const conflicts: string[] = [];
  for (const step of steps) {
    const stats = await lstat(join(folder, step)).catch(() => undefined);
    if (stats && !(paths.includes(step) ? stats.isFile() : stats.isDirectory()))
      throw unsafe(`${step} is there already, as a link or as another kind of file`);
    const content = files.get(step);
    // An old key is never read: a new download has another anyway.
    if (stats && content && (isKey(step, content) || !content.equals(await readFile(join(folder, step)))))
      conflicts.push(step);
  }
  return conflicts;
}

/** Of the files that conflict, it replaces those in `replace` and keeps the others. */
export async function writeBundle(folder: string, bundle: Bundle, replace: readonly string[]): Promise<void> {
  const conflicts = await conflictsIn(folder, bundle);
  for (const [path, content] of bundle.files) {
    if (conflicts.includes(path) && !replace.includes(path)) continue;
    const file = join(folder, path);
    try {
      await mkdir(dirname(file), { recursive: true });
      if (isKey(path, content)) await keepFromGit(join(folder, ignoreFileOf(path)), basename(path));
      // A file that is written anew gets its mode before it gets its content.
      await rm(file, { force: true });
      await writeFile(file, content, { flag: 'wx', mode: isKey(path, content) ? 0o600 : 0o644 });
    } catch (error) {
      throw new LiveError('bad-input', `Cannot write ${file} (${codeOf(error)}), so the bundle there is not whole.`);
    }
  }
}

async function keepFromGit(ignoreFile: string, name: string): Promise<void> {
  const old = await readFile(ignoreFile, 'utf8').catch(() => '');
  if (old.trimEnd().split(/\r?\n/).at(-1) !== `/${name}`)
    await appendFile(ignoreFile, `${/(?:^|\n)$/.test(old) ? '' : '\n'}/${name}\n`);
}
