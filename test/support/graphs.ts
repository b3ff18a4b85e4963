import { filesFor, graphOf } from '../../server/src/features';
import { inFile } from '../../server/src/core';
import { rangeOf, type Workspace } from '../../server/src/workspace';
import { relative, ROOT } from './workspace';

function locate(place) {
  const { line, character } = rangeOf(inFile(place)).start;
  return { file: relative(place.source.path), line: line + 1, column: character + 1 };
}

export const graphIn = (workspace: Workspace) => graphOf(filesFor(workspace, [ROOT], locate));

/** The text of a receptor.conf. */
export const conf = (id: string, ...entries: string[]) =>
  [`- node: ${id}`, '- control-service: {filename: /s}', ...entries, ''].join('\n');

export const dials = (address: string) => `- tcp-peer: {address: "${address}"}`;
export const listens = (port = 1) => `- tcp-listener: {port: ${port}}`;
export const CONTROL =
  '- work-command: {worktype: local, command: ansible-runner, params: worker, allowruntimeparams: true}';
