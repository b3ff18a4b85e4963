import { basename, dirname } from 'pathe';
import { closest, isWithin, quote, replace, fix, type Source } from '../../core';
import { itemsAt, textAt, type Data, type Leaf } from '../data/data';
import { readAsYaml12, sourceIn } from '../data/read';
import { isInlineText, pathOf } from './kustomization';
import { missingFile } from './rules';
import type { Build } from './state';

/** A URL, or a repository as git names it. */
export const isRemote = ({ text }: Leaf): boolean => /^(?:\w+:\/\/|git@|git::|[\w-]+(?:\.[\w-]+)+[/:])/.test(text);

/** Says why an entry leads to nothing that we can read. */
export function reportUnread({ project, report }: Build, entry: Leaf): void {
  if (isRemote(entry)) {
    report.gap(entry.from, 'unread', 'It is remote, so what it adds or changes is not checked.');
    return;
  }
  report.gap(entry.from, 'unread', 'It cannot be read, so what it adds or changes is not checked.');

  const path = pathOf(entry);
  const name = basename(path);
  const siblings = isWithin(project.root, path) ? project.list(dirname(path))?.map((each) => each.name) : undefined;
  // A folder that is empty or missing may be a submodule that is not checked out.
  if (!siblings?.length || siblings.includes(name) || /[${]/.test(entry.text)) return;
  const stem = name.split('.')[0] ?? name;
  const hasTemplate = siblings.some(
    (each) => each.includes(stem) && /example|sample|te?mpl|tpl|j2|enc|sops/.test(each),
  );
  if (hasTemplate || project.isIgnoredByGit(path)) return;

  const meant = closest(name, siblings);
  const corrected = meant && entry.text.replace(/[^/]+\/?$/, () => meant);
  const advice = corrected ? `Did you mean ${quote(corrected)}?` : 'Add it, or remove this entry.';
  report.fault(missingFile, entry.from, {
    message: `${quote(entry.text)} does not exist, so Kustomize stops. ${advice}`,
    // A pipeline may write the file before it builds.
    severity: corrected ? 'error' : 'warning',
    fixes: corrected ? fix(`Change to ${quote(corrected)}`, false, replace(entry.from.at, corrected)) : [],
  });
}

/** The file that an entry names. */
export function fileNamedBy(build: Build, entry: Leaf): Source | undefined {
  const file = build.project.file(pathOf(entry));
  if (!file) reportUnread(build, entry);
  return file;
}

/** The text of an entry that is either a path or that text itself. */
export const textNamedBy = (build: Build, entry: Leaf): Source | undefined =>
  isInlineText(entry) ? sourceIn(entry) : fileNamedBy(build, entry);

/** A `List` stands for its items. */
function unpacked(document: Data): readonly Data[] {
  const items = textAt(document, 'kind')?.endsWith('List') ? itemsAt(document, 'items') : [];
  return items.length > 0 ? items.flatMap(unpacked) : [document];
}

export function manifestsIn({ report }: Build, source: Source | undefined): Data[] | undefined {
  return source && report.read(source, readAsYaml12)?.flatMap(unpacked);
}
