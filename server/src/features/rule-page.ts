import { extname } from 'pathe';
import type { CatalogueEntry } from '../workspace';

const LANGUAGES: Partial<Record<string, string>> = { '.ini': 'ini', '.cfg': 'ini', '.crt': 'text' };
const FENCE = '```';

function block([path, text]: readonly [string, string]): string {
  const language = LANGUAGES[extname(path)] ?? 'yaml';
  const visibleText = text.replace('\ufeff', '<BOM>').trimEnd();
  return `\`${path}\`\n\n${FENCE}${language}\n${visibleText}\n${FENCE}`;
}

/** A rule's page of the reference, as Markdown. `level` is that of its heading. */
export function rulePage({ id, severity, reason, badFiles, goodFiles }: CatalogueEntry, level = 1): string {
  const changed = [...goodFiles].filter(([path, text]) => badFiles.get(path) !== text);
  const section = (title: string, files: readonly (readonly [string, string])[]): string[] =>
    files.length > 0 ? [`**${title}**`, ...files.map(block)] : [];
  return [
    `${'#'.repeat(level)} ${id}`,
    `Default severity: ${severity}.`,
    reason,
    ...section('Reported', [...badFiles]),
    ...section('Not reported', changed),
  ].join('\n\n');
}
