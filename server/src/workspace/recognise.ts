import {
  defineQuery,
  gather,
  groupBy,
  sameItems,
  sameJson,
  type Claim,
  type Document,
  type Format,
  type Project,
  type Query,
  type Source,
} from '../core';
import { FORMATS } from './registry';
import { isCandidate } from './scan';

/** Such a file may hold a key too. It is opened only where a configuration names it as a certificate. */
const CERTIFICATE = /\.(?:pem|crt|cer|p12|pfx|der)$/i;
export const MODELINE = /^[ \t]*[#;][ \t]*meshwright:[ \t]*kind[ \t=]+([\w-]+)/m;

/** How a file came to be read as it is. */
export interface Recognition {
  readonly by: 'modeline' | 'setting' | 'reference' | 'content';
  readonly formats: readonly Format[];
}

const NOTHING: Recognition = { by: 'content', formats: [] };
const CONTEXTS = FORMATS.filter(({ role }) => role === 'context');
const OWNERS = FORMATS.filter(({ role }) => role === 'owner');

const formatOf = (kind: string | undefined): Format | undefined => FORMATS.find((format) => format.kind === kind);

const sameRecognition = (a: Recognition, b: Recognition): boolean => a.by === b.by && sameItems(a.formats, b.formats);

/** What the file itself and the settings say. Claims come from these, and so cannot depend on claims. */
const unclaimed: Query<Recognition> = defineQuery({
  compute(project, path) {
    const settings = project.settings(path);
    const file =
      settings.ignored || (!settings.kind && (!isCandidate(path) || CERTIFICATE.test(path)))
        ? undefined
        : project.file(path);
    if (!file || file.text.includes('\0')) return NOTHING;
    const modeline = file.text.includes('meshwright:') ? MODELINE.exec(file.text)?.[1] : undefined;
    const chosen = modeline === 'none' || formatOf(modeline) ? modeline : settings.kind;
    const by = chosen === undefined ? 'content' : chosen === modeline ? 'modeline' : 'setting';
    if (chosen === 'none') return { by, formats: [] };
    const owner = formatOf(chosen) ?? OWNERS.find((format) => format.recognise(file, project));
    const contexts = CONTEXTS.filter((format) => format !== owner && format.recognise(file, project));
    return { by, formats: owner ? [owner, ...contexts] : contexts };
  },
  same: sameRecognition,
});

const claimsBy: Query<readonly Claim[]> = defineQuery({
  compute: (project, path) =>
    open(project, path, project.ask(unclaimed, path)).flatMap((document) => [...document.exported('claims', project)]),
  same: sameJson,
});

const claims: Query<ReadonlyMap<string, readonly Claim[]>> = defineQuery({
  compute(project) {
    const all = gather(project.paths(), (path) => tolerantly(() => project.ask(claimsBy, path)));
    return groupBy(all, ({ path }) => path);
  },
});

export const recognition: Query<Recognition> = defineQuery({
  compute(project, path) {
    const own = project.ask(unclaimed, path);
    const about = own.by === 'content' && !project.settings(path).ignored ? project.ask(claims).get(path) : undefined;
    if (!about) return own;
    const claimed = formatOf(about.find(({ is }) => is)?.kind);
    if (claimed)
      return { by: 'reference', formats: [claimed, ...own.formats.filter(({ role }) => role === 'context')] };
    return { by: 'reference', formats: own.formats.filter(({ kind }) => !about.some((claim) => claim.kind === kind)) };
  },
  same: sameRecognition,
});

export const documentsOf: Query<readonly Document[]> = defineQuery({
  compute: (project, path) => open(project, path, project.ask(recognition, path)),
  same: sameItems,
});

function open(project: Project, path: string, { formats }: Recognition): Document[] {
  const file = formats.length > 0 ? project.file(path) : undefined;
  return file ? formats.flatMap((format) => withEmbedded(format, file)) : [];
}

function withEmbedded(format: Format | undefined, source: Source): Document[] {
  const document = format?.open(source);
  return document
    ? [document, ...document.embedded.flatMap((inner) => withEmbedded(formatOf(inner.kind), inner.source))]
    : [];
}

/** One file's crash must not spread through the index. Checking that file reports it. */
export function tolerantly<T>(collect: () => readonly T[]): readonly T[] {
  try {
    return collect();
  } catch {
    return [];
  }
}

/** What a file is checked as. One that is read only for its names has no kind. */
export function kindOf(project: Project, path: string): string | undefined {
  return tolerantly(() => project.documents(path)).find(({ checks }) => checks.length > 0)?.format.kind;
}
