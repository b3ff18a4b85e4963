import {
  crash,
  crashFinding,
  defineQuery,
  gather,
  inFile,
  matchesRule,
  tooManyFindings,
  type Check,
  type Edit,
  type Fix,
  type Found,
  type Place,
  type Project,
  type Query,
  type Related,
  type RuleInfo,
  type Severity,
  type Source,
} from '../core';
import { driftFindings } from '../diagnosis';
import { meshFindings } from '../mesh';
import { LIMITS, overlaps, span } from '../syntax';
import { disclose, type Excerpt } from './disclosure';
import { isSuppressed } from './suppress';

export interface FileEdit extends Edit {
  readonly source: Source;
}

export interface FileFix extends Fix {
  readonly edits: readonly FileEdit[];
}

/** A finding as the shells get it. Every place is in a file on disk, never in an embedded document. */
export interface Diagnostic extends Place {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly excerpt: Excerpt;
  readonly related: readonly Related[];
  readonly fixes: readonly FileFix[];
  readonly unnecessary: boolean;
}

const NONE: readonly Diagnostic[] = [];

export const diagnosticsOf: Query<readonly Diagnostic[]> = defineQuery({
  compute(project, path) {
    const found = findingsOf(project, path);
    return found.length === 0 ? NONE : report(project, path, found);
  },
});

function findingsOf(project: Project, path: string): Found[] {
  const crashed = (what: string, error: unknown): Found[] => {
    const source = project.file(path);
    return source ? [{ rule: crash, source, finding: crashFinding(what, error) }] : [];
  };
  try {
    const documents = project.documents(path);
    const own = gather(documents, ({ source, checks }) =>
      gather(checks, (check) => {
        try {
          return firstFindings(project, check, source);
        } catch (error) {
          return crashed(`checking ${check.rule.id}`, error);
        }
      }),
    );
    try {
      return [
        ...own,
        ...(documents.some(({ format }) => format.feedsMesh) ? project.ask(meshFindings, path) : []),
        ...(documents.length > 0 && project.pairings().length > 0 ? project.ask(driftFindings, path) : []),
      ];
    } catch (error) {
      return [...own, ...crashed('comparing nodes', error)];
    }
  } catch (error) {
    return crashed('reading this file', error);
  }
}

const levelOf = (project: Project, path: string, rule: RuleInfo): Severity | 'off' | undefined =>
  project.settings(path).rules.findLast(([pattern]) => matchesRule(pattern, rule.id))?.[1];

function firstFindings(project: Project, check: Check, source: Source): Found[] {
  const { rule } = check;
  const found: Found[] = [];
  for (const finding of check.run(project)) {
    if (found.length < LIMITS.findings) found.push({ rule, source, finding });
    else {
      const message = `From here on, findings of ${rule.id} are left out: there are too many.`;
      const isShown = levelOf(project, source.path, rule) !== 'off';
      return isShown ? [...found, { rule: tooManyFindings, source, finding: { at: finding.at, message } }] : found;
    }
  }
  return found;
}

/** Applies settings and comments, hides secrets, sorts, and drops the repeats that aliases cause. */
export function report(project: Project, path: string, found: readonly Found[]): Diagnostic[] {
  const replacers = found.filter(({ finding }) => finding.replaces);
  const replaced = new Set(replacers.flatMap(({ finding }) => finding.replaces ?? []));
  const unique = new Map<string, Diagnostic>();
  for (const { rule, source, finding } of found) {
    const isReplaced =
      replaced.has(rule.id) &&
      replacers.some(
        (other) =>
          other.source === source &&
          other.finding.replaces?.includes(rule.id) &&
          overlaps(other.finding.at, finding.at),
      );
    const level = levelOf(project, path, rule);
    const place = inFile({ source, at: finding.at });
    if (isReplaced || level === 'off' || isSuppressed(place.source, rule.id, place.at.start)) continue;
    const { excerpt, tell } = disclose(project, { source, at: finding.at }, finding.related ?? []);
    const related = relatedInFiles(finding.related ?? []);
    const fixes = (finding.fixes ?? []).flatMap((fix) => toFileFix(fix, source) ?? []);
    unique.set(`${place.at.start} ${rule.id} ${finding.message}`, {
      ...place,
      rule: rule.id,
      severity: level ?? finding.severity ?? rule.severity,
      message: tell(finding.message),
      excerpt,
      related: related.map((each) => ({ ...each, message: tell(each.message) })),
      fixes: fixes.map((fix) => ({ ...fix, title: tell(fix.title) })),
      unnecessary: finding.unnecessary ?? false,
    });
  }
  return [...unique.values()].sort(
    (a, b) => a.at.start - b.at.start || (a.rule < b.rule ? -1 : Number(a.rule > b.rule)),
  );
}

export function toFileFix(fix: Fix, source: Source): FileFix | undefined {
  const edits = fix.edits.map((edit) => toFileEdit(edit, edit.source ?? source));
  return edits.every((edit) => edit !== undefined) ? { ...fix, edits } : undefined;
}

export function toFileEdit(edit: Edit, source: Source): FileEdit | undefined {
  const { embedding } = source;
  if (embedding) {
    const outer = embedding.editHost(edit);
    return outer && toFileEdit(outer, embedding.host);
  }
  const lineBreak = /\r\n?|\n/.exec(source.text)?.[0] ?? '\n';
  return { source, at: span(edit.at.start, edit.at.end), text: edit.text.replace(/\r?\n/g, lineBreak) };
}

/** Without repeats: one definition can be reached in two ways. */
function relatedInFiles(related: readonly Related[]): Related[] {
  const places = related.map((each) => ({ ...inFile(each), message: each.message }));
  return [...new Map(places.map((each) => [`${each.source.path} ${each.at.start}`, each])).values()];
}
