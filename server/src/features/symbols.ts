import { inFile, type Mention, type OutlineItem, type Project, type Source } from '../core';
import { span, type Span } from '../syntax';
import { distinct } from './navigation';

const MAX_SYMBOLS = 500;

/** An item of an outline, whose spans are those of the file and not of an embedded document. */
export interface PlacedOutlineItem extends Omit<OutlineItem, 'children'> {
  readonly whole: Span;
  readonly children: readonly PlacedOutlineItem[];
}

function placed(item: OutlineItem, source: Source): PlacedOutlineItem {
  const children = (item.children ?? []).map((child) => placed(child, source));
  const { at } = inFile({ source, at: item.at });
  const parts = [at, inFile({ source, at: item.whole ?? item.at }).at, ...children.map(({ whole }) => whole)];
  const whole = parts.reduce((a, b) => span(Math.min(a.start, b.start), Math.max(a.end, b.end)));
  // Editors refuse a symbol with an empty name.
  return { ...item, name: item.name.trim() || '""', at, whole, children };
}

/** A file's outline. What is embedded in an item stands below it. */
export function outline(project: Project, path: string): PlacedOutlineItem[] {
  const items: PlacedOutlineItem[] = [];
  for (const document of project.documents(path)) {
    for (const written of document.outline()) {
      const item = placed(written, document.source);
      const hostIndex = document.source.embedding ? items.findIndex((each) => encloses(each, item)) : -1;
      const host = items[hostIndex];
      if (host) items[hostIndex] = { ...host, children: [...host.children, item] };
      else items.push(item);
    }
  }
  return items.sort((a, b) => a.at.start - b.at.start);
}

const encloses = (outer: PlacedOutlineItem, inner: PlacedOutlineItem): boolean =>
  outer.whole.start <= inner.whole.start && inner.whole.end <= outer.whole.end;

/** The definitions whose names hold the query's letters in order, the shortest names first. */
export function workspaceSymbols(project: Project, query: string): Mention[] {
  const letters = query.toLowerCase().match(/\S/gu) ?? [];
  const definitions = [...nodeDefinitions(project), ...project.all('mentions').filter(({ defines }) => defines)];
  const matching = definitions.filter(({ name }) => hasInOrder(name.toLowerCase(), letters));
  return distinct(matching.sort((a, b) => a.name.length - b.name.length).slice(0, MAX_SYMBOLS));
}

function nodeDefinitions(project: Project): Mention[] {
  return project.all('nodes').flatMap(({ id }): Mention[] => {
    if (!id.value) return [];
    return [{ source: id.source, at: id.at, name: id.value, kind: 'node', defines: true }];
  });
}

function hasInOrder(name: string, letters: readonly string[]): boolean {
  let from = 0;
  for (const letter of letters) {
    const found = name.indexOf(letter, from);
    if (found < 0) return false;
    from = found + 1;
  }
  return true;
}
