import {
  cached,
  defineQuery,
  gather,
  groupBy,
  isVendored,
  mayBeTemplate,
  NAME_TOPICS,
  sameItems,
  sameJson,
  yamlOf,
  type Claim,
  type Document,
  type Format,
  type IndexDefinition,
  type Project,
  type Query,
  type Source,
} from '../core';
import { FORMATS, hasLikelyName } from './registry';
import { isCandidate } from './scan';
import { scalarAt } from '../syntax';
import { attempt, sameAttempt, type Attempt } from './attempt';

/** Such a file may hold a key too. It is opened only where a configuration names it as a certificate. */
const CERTIFICATE = /\.(?:pem|crt|cer|p12|pfx|der)$/i;
/** What is ours may stand anywhere in such a file, as one resource does in a bundle of manifests. */
const READ_WHOLE = /\.(?:ya?ml|json|j2)$/i;
/** Any other file shows what it is at its start, so the rest of a table or a dump is never read. */
const SAMPLE_BYTES = 32 * 1024;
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
  if (firstNul < 0) return false;
  const startsWithTextLine = /^[^\p{Cc}\ufffd]*\r?\n/u.test(text.slice(0, firstNul));
  return !startsWithTextLine;
}

/** Finds the comment that says what a file is. One inside a string is about the embedded file, and does not count. */
export function modelineOf(file: Source): { kind: string; offset: number } | undefined {
  if (!file.text.includes('meshwright:')) return undefined;
  for (const match of file.text.matchAll(MODELINE)) {
    const [comment, kind = ''] = match;
    const yaml = yamlOf(file);
    const holder = scalarAt(yaml, match.index + comment.length - 1);
    // An INI file is not valid YAML, so its tree proves nothing.
    const isValidYaml = yaml.documents.every(({ problems }) => problems.length === 0);
    const isInString = isValidYaml && holder !== undefined && holder.style !== 'plain';
    if (!isInString) return { kind, offset: match.index };
  }
  return undefined;
}

/** A modeline overrides the settings. With neither, the content decides. */
function chosenKind(file: Source, configured: string | undefined): { by: Recognition['by']; kind?: string } {
  const modeline = modelineOf(file)?.kind;
  const isKnown = modeline === 'none' || formatOf(modeline) !== undefined;
  if (modeline !== undefined && isKnown) return { by: 'modeline', kind: modeline };
  if (configured === undefined) return { by: 'content' };
  return { by: configured === modeline ? 'modeline' : 'setting', kind: configured };
}

/** Recognises a file without what other files claim about it. Claims are read from this result, so it cannot use them. */
export const unclaimed: Query<Recognition> = defineQuery({
  compute(project, path) {
    const settings = project.settings(path);
    if (settings.ignored) return NOTHING;
    const mayBeOurs = isCandidate(path) && !CERTIFICATE.test(path);
    if (!mayBeOurs && !settings.kind) return NOTHING;
    const recognise = cached((file: Source) => recogniseFile(file, settings.kind, project));
    const isOurs = (file: Source): boolean => recognise(file) !== NOTHING;
    const isReadWhole = settings.kind !== undefined || READ_WHOLE.test(path) || hasLikelyName(path);
    const file = project.fileIf(path, isOurs, isReadWhole ? undefined : SAMPLE_BYTES);
    return file ? recognise(file) : NOTHING;
  },
  same: sameRecognition,
});

function recogniseFile(file: Source, configured: string | undefined, project: Project): Recognition {
  if (isBinary(file)) return NOTHING;
  const { by, kind: chosen } = chosenKind(file, configured);
  if (chosen === 'none') return { by, formats: [] };
  const owner = formatOf(chosen) ?? OWNERS.find((format) => format.recognise(file, project));
  const contexts = CONTEXTS.filter((format) => format !== owner && format.recognise(file, project));
  const formats = owner ? [owner, ...contexts] : contexts;
  return formats.length > 0 ? { by, formats } : NOTHING;
}

const mayClaim = ({ topics, embeds }: Format): boolean => embeds || topics.includes('claims');

export const claimsBy: Query<Attempt<Claim>> = defineQuery({
  compute: (project, path) =>
    attempt(project, path, 'reading this file', () => {
      const claiming = project.ask(unclaimed, path).formats.filter(mayClaim);
      const documents = open(project, path, claiming);
      return gather(documents, (document) => document.exported('claims', project));
    }),
  same: (a, b) => a.crash === b.crash && sameJson(a.items, b.items),
});

/** For each path, the files that say what it is. */
const claimants: IndexDefinition = {
  files: (project) => project.paths(),
  keysOf(project, path) {
    // Few files can claim another, and the rest need no cached answer.
    if (!project.ask(unclaimed, path).formats.some(mayClaim)) return [];
    return project.ask(claimsBy, path).items.map((claim) => claim.path);
  },
};

const byClaimedPath = cached((claims: readonly Claim[]) => groupBy(claims, ({ path }) => path));

function claimsOn(project: Project, path: string): Claim[] {
  const claimsOf = (claimant: string): readonly Claim[] => project.ask(claimsBy, claimant).items;
  return gather(project.index(claimants).filesWith(path), (each) => byClaimedPath(claimsOf(each)).get(path) ?? []);
}

export const recognition: Query<Recognition> = defineQuery({
  compute(project, path) {
    const own = project.ask(unclaimed, path);
    if (own.by !== 'content' || project.settings(path).ignored) return own;
    const fileClaims = claimsOn(project, path);
    if (fileClaims.length === 0) return own;

    const claimed = formatOf(fileClaims.find(({ is }) => is)?.kind);
    if (claimed) {
      const contexts = own.formats.filter(({ role }) => role === 'context');
      return { by: 'reference', formats: [claimed, ...contexts] };
    }
    const isDenied = ({ kind }: Format): boolean => fileClaims.some((claim) => claim.kind === kind);
    return { by: 'reference', formats: own.formats.filter((format) => !isDenied(format)) };
  },
  same: sameRecognition,
});

/** Whether a setting or a comment says that a file is not to be checked. */
export function isLeftAlone(project: Project, path: string): boolean {
  const { by, formats } = project.ask(unclaimed, path);
  return project.settings(path).ignored || (by !== 'content' && formats.length === 0);
}

export const documentsOf: Query<Attempt<Document>> = defineQuery({
  compute: (project, path) =>
    attempt(project, path, 'reading this file', () => open(project, path, project.ask(recognition, path).formats)),
  same: sameAttempt,
});

function open(project: Project, path: string, formats: readonly Format[]): Document[] {
  if (formats.length === 0) return [];
  const file = project.file(path);
  const documents = file ? formats.flatMap((format) => withEmbedded(format, file)) : [];
  return isVendored(project, path) ? documents.map(asContext) : documents;
}

/** The examples and tests of an installed role or collection give names, but describe no node and hide nothing. */
const asContext = cached((document: Document): Document => ({
  ...document,
  checks: [],
  isChecked: () => false,
  gaps: () => [],
  render: () => undefined,
  exported: (topic, project) => (NAME_TOPICS.includes(topic) ? document.exported(topic, project) : []),
}));

export function withEmbedded(format: Format | undefined, source: Source): Document[] {
  const document = format?.open(source);
  if (!document) return [];
  const inner = document.embedded.flatMap((each) => withEmbedded(formatOf(each.kind), each.source));
  return [document, ...inner];
}

/** The key, among those of the kinds, of a file that a tool may render. No format has this name. */
export const RENDERED = '';

const kinds: IndexDefinition = {
  files: (project) => project.paths(),
  keysOf(project, path) {
    const { formats } = project.ask(recognition, path);
    // To open a file is to parse it, which is needed here only to find the documents inside it.
    const hasInner = formats.some(({ embeds }) => embeds);
    const all = hasInner ? project.documents(path).map(({ format }) => format) : formats;
    const keys = all.map(({ kind }) => kind);
    return formats.some((format) => mayRender(project, path, format)) ? [...keys, RENDERED] : keys;
  },
};

function mayRender(project: Project, path: string, format: Format): boolean {
  if (format.renders) return true;
  const file = format.asTemplate && project.file(path);
  return file !== undefined && (mayBeTemplate(file) || format.asTemplate?.isEvident(file) === true);
}

export const filesOfKind: Query<readonly string[]> = defineQuery({
  compute: (project, kind) => project.index(kinds).filesWith(kind),
  same: sameItems,
});

/** What a file is checked as. One that is read only for its names has no kind, nor has one that builds nothing of ours. */
export function kindOf(project: Project, path: string): string | undefined {
  const isChecked = (document: Document): boolean => {
    if (!document.format.renders) return document.isChecked(project);
    return project.isConsumed(path) || project.rendered(path).some((each) => each.isChecked(project));
  };
  return project.documents(path).find(isChecked)?.format.kind;
}
