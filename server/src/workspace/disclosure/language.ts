import { defineQuery, groupBy, type Document, type Project, type Query, type Source } from '../../core';
import { attempt } from '../attempt';
import type { IniDialect } from './ini';
import { vocabularyOf, type Vocabulary } from './vocabulary';

/** How a document is written, and what its formats know of its keys. */
export interface Language {
  readonly syntax: IniDialect | 'yaml' | 'templated-yaml';
  readonly vocabulary: Vocabulary;
}

/** With no key defined, next to no value is shown. */
const UNKNOWN: Language = { syntax: 'yaml', vocabulary: vocabularyOf([]) };

export const languageOf = (project: Project, source: Source): Language =>
  project.ask(languagesInFile, source.path).get(source) ?? UNKNOWN;

const languagesInFile: Query<ReadonlyMap<Source, Language>> = defineQuery({
  compute(project, path) {
    const documents = [...project.documents(path), ...project.rendered(path)];
    const languages = new Map<Source, Language>();
    // A file may embed thousands of documents of one kind, and they share a language.
    const byKinds = new Map<string, Language>();
    for (const [source, own] of groupBy(documents, (document) => document.source)) {
      const kinds = own.map(({ format }) => format.kind).join();
      const language = byKinds.get(kinds) ?? languageOfDocuments(project, source, own);
      byKinds.set(kinds, language);
      languages.set(source, language);
    }
    return languages;
  },
});

/** The guides that serve completion and hover say all that is needed here too. */
function languageOfDocuments(project: Project, source: Source, documents: readonly Document[]): Language {
  // With no guide next to no value is shown, so a crash here can only hide more.
  const { items: guides } = attempt(project, source.path, 'describing its keys', () =>
    documents.flatMap(({ format }) => format.guide?.(source, project) ?? []),
  );
  const vocabulary = vocabularyOf(guides.map(({ schema }) => schema));
  const [first] = guides;
  if (first?.ini) return { syntax: 'inventory', vocabulary };
  if (!first && source.path.endsWith('.cfg')) return { syntax: 'settings', vocabulary: ANSIBLE_SETTINGS };
  return { syntax: first?.templates ? 'templated-yaml' : 'yaml', vocabulary };
}

/** The one setting of ansible.cfg that findings are about. */
const ANSIBLE_SETTINGS = vocabularyOf([{ properties: { inventory: { type: 'string' } } }]);
