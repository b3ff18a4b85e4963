import { pathToFileURL } from 'node:url';
import { isAbsolute } from 'pathe';
import { version } from '../../../../package.json';
import { type Place, type Severity } from '../../core';
import { catalogue } from '../../workspace';
import { jsonPlace } from '../places';
import { cwd, shownPath, unreadable } from '../project';
import { worthShowing, type CheckResult } from './report';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', information: 'note', hint: 'note' };
const ROOT = 'SRCROOT';

function artifactOf(path: string): object {
  const shown = shownPath(path);
  // A file on another drive has no relative path.
  return isAbsolute(shown)
    ? { uri: pathToFileURL(shown).href }
    : { uri: shown.split('/').map(encodeURIComponent).join('/'), uriBaseId: ROOT };
}

function regionOf(place: Place): object {
  const { line, column, endLine, endColumn } = jsonPlace(place);
  return { startLine: line, startColumn: column, endLine, endColumn };
}

const locationOf = (place: Place): object => ({
  physicalLocation: { artifactLocation: artifactOf(place.source.path), region: regionOf(place) },
});

/** In SARIF, braces stand for arguments and square brackets for links. */
const messageOf = (text: string): object => ({
  text: text.replace(/[{}]/g, '$&$&').replace(/\[(?=[^\]]*\]\()|\](?=\()/g, '\\$&'),
});

/** A log of SARIF 2.1.0. It has no fixes, since their text may repeat a secret of the file. */
export function sarifReport(report: CheckResult): object {
  const diagnostics = worthShowing(report);
  const used = new Set(diagnostics.map(({ rule }) => rule));
  const rules = catalogue().filter(({ id }) => used.has(id));
  const driver = {
    name: 'Meshwright',
    version,
    rules: rules.map(({ id, severity, reason }) => ({
      id,
      shortDescription: { text: id },
      fullDescription: messageOf(reason),
      help: messageOf(`${reason}\n\n"meshwright explain ${id}" shows examples.`),
      defaultConfiguration: { level: LEVELS[severity] },
    })),
  };
  const results = diagnostics.map((diagnostic) => ({
    ruleId: diagnostic.rule,
    ruleIndex: rules.findIndex(({ id }) => id === diagnostic.rule),
    level: LEVELS[diagnostic.severity],
    message: messageOf(diagnostic.message),
    locations: [locationOf(diagnostic)],
    relatedLocations: diagnostic.related.map((each, id) => ({
      id,
      ...locationOf(each),
      message: messageOf(each.message),
    })),
  }));
  const originalUriBaseIds = { [ROOT]: { uri: pathToFileURL(`${cwd().replace(/\/$/, '')}/`).href } };
  const gaps = [...report.files.flatMap((file) => file.gaps.slice(0, 1)), ...report.skipped];
  const toolExecutionNotifications = [
    ...report.unread.map((path) => ({ level: 'error', message: messageOf(unreadable(path, 'denied')) })),
    ...gaps
      .filter(({ source }) => !report.unread.includes(source.path))
      .map((gap) => ({ level: 'note', message: messageOf(gap.reason), locations: [locationOf(gap)] })),
  ];
  const invocations = [{ executionSuccessful: report.unread.length === 0, toolExecutionNotifications }];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, invocations, originalUriBaseIds, columnKind: 'utf16CodeUnits', results }],
  };
}
