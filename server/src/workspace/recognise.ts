import {
  defineQuery,
  gather,
  groupBy,
  sameItems,
  sameJson,
  yamlOf,
  type Claim,
  type Document,
  type Format,
  type Project,
  type Query,
  type Source,
} from '../core';
import { FORMATS } from './registry';
import { isCandidate } from './scan';
import { scalarAt } from '../syntax';
import { attempt, sameAttempt, type Attempt } from './attempt';

/** Such a file may hold a key too. It is opened only where a configuration names it as a certificate. */
const CERTIFICATE = /\.(?:pem|crt|cer|p12|pfx|der)$/i;
const MODELINE = /^[ \t]*[#;][ \t]*meshwright:[ \t]*kind[ \t=]+([\w-]+)/gm;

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

/** Text that was appended in UTF-16 has NUL bytes too, but only after lines that have none. */
export function isBinary({ text }: Source): boolean {
  const firstNul = text.indexOf('\0');
  return firstNul >= 0 && !/^[^\p{Cc}\ufffd]*\r?\n/u.test(text.slice(0, firstNul));
}

/** The comment that says what a file is. In a string it would be about the file that the string will become. */
export function modelineOf(file: Source): { kind: string; offset: number } | undefined {
  if (!file.text.includes('meshwright:')) return undefined;
  for (const { 0: comment, 1: kind = '', index } of file.text.matchAll(MODELINE)) {
    const yaml = yamlOf(file);
    const holder = scalarAt(yaml, index + comment.length - 1);
    // An INI file is no sound YAML, and its tree proves nothing.
    const isInString =
      holder && holder.style !== 'plain' && yaml.documents.every(({ problems }) => problems.length === 0);
    if (!isInString) return { kind, offset: index };
  }
  return undefined;
}

/** What the file itself and the settings say. Claims come from these, and so cannot depend on claims. */
const unclaimed: Query<Recognition> = defineQuery({
  compute(project, path) {
    const settings = project.settings(path);
    const file =
      settings.ignored || (!settings.kind && (!isCandidate(path) || CERTIFICATE.test(path)))
        ? undefined
        : project.file(path);
    if (!file || isBinary(file)) return NOTHING;
    const modeline = modelineOf(file)?.kind;
    const chosen = modeline === 'none' || formatOf(modeline) ? modeline : settings.kind;
    const by = chosen === undefined ? 'content' : chosen === modeline ? 'modeline' : 'setting';
    if (chosen === 'none') return { by, formats: [] };
    const owner = formatOf(chosen) ?? OWNERS.find((format) => format.recognise(file, project));
    const contexts = CONTEXTS.filter((format) => format !== owner && format.recognise(file, project));
    return { by, formats: owner ? [owner, ...contexts] : contexts };
  },
  same: sameRecognition,
});

export const claimsBy: Query<Attempt<Claim>> = defineQuery({
  compute: (project, path) =>
    attempt(project, path, 'reading this file', () => {
      const documents = open(project, path, project.ask(unclaimed, path));
      return gather(documents, (document) => document.exported('claims', project));
    }),
  same: (a, b) => a.crash === b.crash && sameJson(a.items, b.items),
});

const claims: Query<ReadonlyMap<string, readonly Claim[]>> = defineQuery({
  compute(project) {
    const all = gather(project.paths(), (path) => project.ask(claimsBy, path).items);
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

export const documentsOf: Query<Attempt<Document>> = defineQuery({
  compute: (project, path) =>
    attempt(project, path, 'reading this file', () => open(project, path, project.ask(recognition, path))),
  same: sameAttempt,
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

/** What a file is checked as. One that is read only for its names has no kind. */
export function kindOf(project: Project, path: string): string | undefined {
  return project.documents(path).find(({ checks }) => checks.length > 0)?.format.kind;
}
