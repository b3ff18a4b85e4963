import {
  foldersAbove,
  inFile,
  pathFrom,
  type Mention,
  type OutlineItem,
  type Place,
  type Project,
  type Source,
} from '../core';
import { meshesOf } from '../mesh';
import { span, type Span } from '../syntax';
import { distinct } from './navigation';

const MAX_SYMBOLS = 500;

export interface Outlined extends Omit<OutlineItem, 'children'> {
  readonly whole: Span;
  readonly children: readonly Outlined[];
}

function placed(item: OutlineItem, source: Source): Outlined {
  const children = (item.children ?? []).map((child) => placed(child, source));
  const { at } = inFile({ source, at: item.at });
  const parts = [at, inFile({ source, at: item.whole ?? item.at }).at, ...children.map(({ whole }) => whole)];
  const whole = parts.reduce((a, b) => span(Math.min(a.start, b.start), Math.max(a.end, b.end)));
  return { ...item, name: item.name.trim() || '""', at, whole, children };
}

/** A file's outline. What is embedded in an item stands below it. */
export function outline(project: Project, path: string): Outlined[] {
  const items: Outlined[] = [];
  for (const document of project.documents(path))
    for (const item of document.outline().map((each) => placed(each, document.source))) {
      const isAround = ({ whole }: Outlined): boolean => whole.start <= item.whole.start && item.whole.end <= whole.end;
      const index = document.source.embedding ? items.findIndex(isAround) : -1;
      const host = items[index];
      if (host) items[index] = { ...host, children: [...host.children, item] };
      else items.push(item);
    }
  return items.sort((a, b) => a.at.start - b.at.start);
}

/** The definitions whose names hold the query's letters in order. */
export function workspaceSymbols(project: Project, query: string): Mention[] {
  const letters = query.toLowerCase().match(/\S/gu) ?? [];
  const fits = ({ name }: Mention): boolean => {
    const lower = name.toLowerCase();
    let from = 0;
    return letters.every((letter) => (from = lower.indexOf(letter, from) + 1) > 0);
  };
  const nodes = project
    .all('nodes')
    .flatMap(({ id }): Mention[] =>
      id.value ? [{ source: id.source, at: id.at, name: id.value, kind: 'node', defines: true }] : [],
    );
  const all = [...nodes, ...project.all('mentions').filter(({ defines }) => defines)].filter(fits);
  return distinct(all.sort((a, b) => a.name.length - b.name.length).slice(0, MAX_SYMBOLS));
}

const RELATIVE_PATH =
  /(?<![\w./}~-])(?:[\w.-]+\/[\w./-]*\w|[\w.-]+\.(?:ya?ml|json|ini|conf|cfg|j2|crt|pem))(?![\w/{-])|(?<=^inventory\s*=\s*)\w+\s*$/gm;

/** The paths in a file that are files of the project. */
export function fileLinks(project: Project, path: string): (Place & { readonly target: string })[] {
  const [source, documents] = [project.file(path), project.documents(path)];
  if (!source || documents.length === 0) return [];
  const indexed = new Set(project.paths());
  const folders = foldersAbove(path, project.root).flatMap((folder) =>
    ['', '/files', '/templates', '/vars'].map((below) => folder + below),
  );
  const relatives = [...source.text.matchAll(RELATIVE_PATH)].flatMap(({ 0: text, index }) => {
    const written = text.trimEnd();
    const target = folders
      .map((folder) => pathFrom(folder, written))
      .find((each) => indexed.has(each) && each !== path);
    return target ? [{ source, at: span(index, index + written.length), target }] : [];
  });
  // A certificate's path is on another machine, and its copy here is found by its name.
  const certificates = (documents.some(({ format }) => format.feedsMesh) ? project.all('nodes') : []).flatMap((facts) =>
    facts.tls
      .flatMap(({ certificate, authorities }) => [certificate, authorities])
      .filter((fact) => fact.written && fact.source.path === path)
      .flatMap((fact) => {
        const file = project.ask(meshesOf)[0]?.locate(facts, fact);
        return file ? [{ ...inFile(fact), target: file.source.path }] : [];
      }),
  );
  const taken = new Set(relatives.map(({ target }) => target));
  return distinct([...relatives, ...certificates.filter(({ target }) => !taken.has(target))]);
}
