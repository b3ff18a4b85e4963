import { count, isWithin, series } from '../core';
import { certificatesOf, type NamedCertificate } from '../mesh';
import { openFiles } from './files';
import { table } from './output/table';
import { printable } from './printable';
import { shownPath } from './project';
import { CannotRun, print, printJson } from './terminal';
import { requireAllRead } from './unread';

export interface CertsOptions {
  readonly format: 'text' | 'json';
  readonly within: string;
}

interface Listed {
  readonly file: string;
  readonly subject: string;
  readonly issuer: string;
  readonly isAuthority: boolean;
  readonly nodes: readonly string[];
  readonly notAfter: string;
  /** Whole days, which are negative once it has expired. */
  readonly daysLeft: number;
}

const DAY_MS = 24 * 3600 * 1000;

/** Node puts each part of a name on a line of its own. A certificate may have no name at all. */
const oneLine = (name: string | undefined): string => (name ?? '').split('\n').join(', ');

const listedIn = ({ path, nodes, certificates }: NamedCertificate): Listed[] =>
  certificates.map(({ x509, notAfter }) => ({
    file: shownPath(path),
    subject: oneLine(x509.subject),
    issuer: oneLine(x509.issuer),
    isAuthority: x509.ca,
    nodes,
    notAfter: notAfter.toISOString(),
    daysLeft: Math.floor((notAfter.getTime() - Date.now()) / DAY_MS),
  }));

function rowOf({ daysLeft, notAfter, file, isAuthority, nodes, issuer }: Listed): string[] {
  const left = daysLeft < 0 ? 'EXPIRED' : String(daysLeft);
  return [left, notAfter.slice(0, 10), `${file}${isAuthority ? ' (CA)' : ''}`, series(nodes, 'and', 3), issuer].map(
    printable,
  );
}

export async function certs(paths: readonly string[], { format, within }: CertsOptions): Promise<number> {
  if (!/^\d{1,6}$/.test(within)) throw new CannotRun('--within takes a number of days');
  const { project, folders, targets } = await openFiles(paths);
  const named = certificatesOf(project, ({ source }) => folders.some((folder) => isWithin(folder, source.path)));
  requireAllRead(targets);

  const certificates = named.flatMap(listedIn).sort((a, b) => a.notAfter.localeCompare(b.notAfter));
  const unread = named
    .filter(({ problem }) => problem !== undefined)
    .map(({ path, nodes, problem = '' }) => ({
      file: isWithin(project.root, path) ? shownPath(path) : path,
      nodes,
      reason: `It ${problem}.`,
    }));
  const due = certificates.filter(({ daysLeft }) => daysLeft < Number(within));
  if (format === 'json') {
    printJson({ certificates, skipped: unread });
    return Number(due.length > 0);
  }

  const paragraphs: string[] = [];
  if (certificates.length > 0)
    paragraphs.push(table([['DAYS LEFT', 'EXPIRES', 'FILE', 'NODES', 'ISSUER'], ...certificates.map(rowOf)]));
  if (unread.length > 0) {
    const rows = unread.map(({ file, nodes, reason }) => ['', file, series(nodes, 'and', 3), reason].map(printable));
    paragraphs.push(`Named, but not read\n${table(rows)}`);
  }
  paragraphs.push(
    `Read ${count(certificates.length, 'certificate')}: ${due.length} expired or due within ${count(Number(within), 'day')}.`,
  );
  print(paragraphs.join('\n\n'));
  return Number(due.length > 0);
}
