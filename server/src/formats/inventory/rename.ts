import { join, relative } from 'pathe';
import { quote, type Mention, type Move, type Place, type Project, type RenamePlan, type Source } from '../../core';
import { lineText, span, stringOf, visitValues } from '../../syntax';
import { patternPartsIn, usesIn } from './names';
import { matchesWildcard } from './playbook';
import { profilesOfFile } from './profiles';
import { YAML_EXTENSIONS } from './read';
import { varsPathOf } from './recognise';
import { siteOf } from './sites';

/** Jinja that takes a group's name from a variable, or matches names. */
const COMPUTED =
  /(?<![\w.])groups(?:\[|\.get\()\s*[^'"\\\s]|\w\s+(?:not\s+)?in\s+group_names|\bhosts:\s*["']?[^\r\n]*\{\{/;

/** Renaming a group also moves its `group_vars`. It is refused where anything may name the group out of our sight. */
export function planGroupRename({ kind, name }: Mention, next: string, project: Project): RenamePlan | undefined {
  if (kind !== 'group') return undefined;
  const at = ({ source, at }: Place): string =>
    `${relative(project.root, source.path)}:${source.text.slice(0, at.start).split('\n').length}`;
  const inventories = project
    .recognised()
    .filter((path) => project.documents(path).some(({ format }) => format.kind === 'inventory'));
  const installer = inventories
    .flatMap((path) => profilesOfFile(project, path))
    .find(({ groups, impliedGroups }) => Object.hasOwn({ ...groups, ...impliedGroups }, name));
  const dynamic = project.all('blindSpots').find(({ hides }) => hides === 'everything');
  const broken = inventories.find((path) => siteOf(project, path).inventory.files.some((file) => file.broken));
  const unseen = unseenUse(name, next, project);
  const refusal = [
    (name === 'all' || name === 'ungrouped') && `Ansible itself makes the group ${quote(name)}.`,
    installer && `${quote(name)} has a fixed meaning for ${installer.name}.`,
    dynamic && `The dynamic or encrypted inventory ${relative(project.root, dynamic.path)} may have this group too.`,
    broken && `${relative(project.root, broken)} does not parse, and may have this group.`,
    unseen &&
      `${at(unseen)} may name this group in a way that cannot be renamed: ${quote(
        lineText(unseen.source.text, unseen.at.start)
          .trim()
          .replace(/\s*[=:].*/, ''),
      )}.`,
  ].find(Boolean);
  if (refusal) return { refusal };
  const moves = varsMoves(name, next, inventories, project);
  const taken = moves.find(({ from, to }) => from !== to && (project.list(to) ?? project.file(to)));
  return taken ? { refusal: `${relative(project.root, taken.to)} exists already.` } : { moves };
}

function varsMoves(name: string, next: string, inventories: readonly string[], project: Project): Move[] {
  const bases = new Set([
    ...project.paths().flatMap((path) => varsPathOf(path)?.base ?? []),
    ...inventories.flatMap((path) => siteOf(project, path).folders),
  ]);
  return [...bases].flatMap((base) => {
    const folder = join(base, 'group_vars');
    return YAML_EXTENSIONS.filter((extension) =>
      project.list(folder)?.some((entry) => entry.name === name + extension),
    ).map((extension) => ({ from: join(folder, name + extension), to: join(folder, next + extension) }));
  });
}

function unseenUse(name: string, next: string, project: Project): Place | undefined {
  const files = project
    .paths()
    .flatMap((path): Source[] => (project.settings(path).ignored ? [] : [project.file(path) ?? []].flat()));
  const seen = new Set(
    project.all('mentions').flatMap((each) => (each.kind === 'group' ? [`${each.source.path} ${each.at.start}`] : [])),
  );
  const isUnseen = ({ source, at }: Place): boolean => !seen.has(`${source.path} ${at.start}`);
  const hasWord = (text: string): boolean => text.split(/[^\w.-]+/).includes(name);
  const holding = files.filter(({ text }) => text.includes(name));
  const mayMatch = (pattern: string, group: string): boolean =>
    pattern.startsWith('~') || (/[^*]/.test(pattern) && matchesWildcard(pattern, group));
  const patterns = files
    .filter(
      ({ path }) =>
        /\.ya?ml$/.test(path) && !project.documents(path).some(({ format }) => format.kind.startsWith('inventory')),
    )
    .flatMap(patternPartsIn)
    .filter((part) =>
      part.name === name
        ? isUnseen(part) && /^\s*limit:/.test(lineText(part.source.text, part.at.start))
        : /[*~]/.test(part.name) &&
          (part.name.startsWith('~') || mayMatch(part.name, name) !== mayMatch(part.name, next)),
    );
  const limits = holding.flatMap((source) =>
    [...source.text.matchAll(/ansible.*\s(?:-l|--limit)[ =](\S+)/g)]
      .filter((match) => hasWord(match[1] ?? ''))
      .map(({ index }) => ({ source, at: span(index, index) })),
  );
  const lookups = holding.flatMap(usesIn).filter((use) => use.kind === 'group' && use.name === name && isUnseen(use));
  const values = files.some(({ text }) => COMPUTED.test(text))
    ? project.all('variables').filter(({ name: variable, value }) => {
        const words: string[] = [];
        if (value && !variable.endsWith('peers'))
          visitValues(value, (part) => words.push(...(stringOf(part) ?? '').split(/[,:!&\s]+/)));
        return words.includes(name);
      })
    : [];
  const defaults = holding.flatMap((source) =>
    [...source.text.matchAll(/\bhosts:.*\{\{.*/g)]
      .filter(({ 0: line }) => line.includes(`'${name}'`) && !line.includes(`['${name}']`))
      .map(({ index }) => ({ source, at: span(index, index) })),
  );
  return [...patterns, ...limits, ...lookups, ...defaults, ...values][0];
}
