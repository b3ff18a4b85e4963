import {
  defineQuery,
  gather,
  tooManyFindings,
  type Check,
  type Document,
  type Found,
  type Project,
  type Query,
  type Source,
} from '../core';
import { driftFindings } from '../diagnosis';
import { meshFindings } from '../mesh';
import { LIMITS } from '../syntax';
import { attempt, crashesOf, type Attempt } from './attempt';
import { claimsBy, documentsOf } from './recognise';
import { levelOf } from './silencing';

const withCrash = ({ items, crash }: Attempt<Found>): readonly Found[] => (crash ? [...items, crash] : items);

/** Its key is the document's place among those of its file, a space, and the path. */
const findingsOfDocument: Query<readonly Found[]> = defineQuery({
  compute(project, key) {
    const index = Number.parseInt(key);
    const document = project.documents(key.slice(key.indexOf(' ') + 1))[index];
    return document ? runChecks(project, document) : [];
  },
});

function runChecks(project: Project, { source, checks }: Document): Found[] {
  return gather(checks, (check) =>
    withCrash(attempt(project, source.path, `checking ${check.rule.id}`, () => firstFindings(project, check, source))),
  );
}

function firstFindings(project: Project, check: Check, source: Source): Found[] {
  const { rule } = check;
  const found: Found[] = [];
  for (const finding of check.run(project)) {
    if (found.length < LIMITS.findings) {
      found.push({ rule, source, finding });
      continue;
    }
    if (levelOf(project, source.path, rule) === 'off') return found;
    const message = `From here on, findings of ${rule.id} are left out: there are too many.`;
    return [...found, { rule: tooManyFindings, source, finding: { at: finding.at, message } }];
  }
  return found;
}

/** What the rules of one format find in one source. */
export function findingsIn(project: Project, source: Source, kind: string): readonly Found[] {
  const { path } = source;
  const index = project.documents(path).findIndex((each) => each.source === source && each.format.kind === kind);
  return project.ask(findingsOfDocument, `${index} ${path}`);
}

/** All that is found in a file before anything is silenced: by its own rules, by the mesh, and by a live AWX. */
export function findingsOfFile(project: Project, path: string): Found[] {
  const reading = project.ask(documentsOf, path);
  if (reading.crash) return [reading.crash];
  const documents = reading.items;
  if (documents.length === 0) return [];

  const own = gather(documents.entries(), ([index, { checks }]) =>
    checks.length > 0 ? project.ask(findingsOfDocument, `${index} ${path}`) : [],
  );
  const feedsMesh = documents.some(({ format }) => format.feedsMesh);
  const compared = attempt(project, path, 'comparing nodes', () => [
    ...(feedsMesh ? project.ask(meshFindings, path) : []),
    ...(project.pairings().length > 0 ? project.ask(driftFindings, path) : []),
  ]);
  return [...own, ...withCrash(compared), ...crashesOf([project.ask(claimsBy, path)])];
}
