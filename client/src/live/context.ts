import type { LanguageServer } from '../language-server';
import type { ReportView } from '../report-view';
import type { ChosenCluster } from './cluster/chosen';
import type { Connections } from './connections';
import type { AwxServer } from './servers';

/** What the live commands share. */
export interface LiveContext {
  readonly connections: Connections;
  readonly language: LanguageServer;
  readonly reports: ReportView;
  readonly cluster: ChosenCluster;
}

export const sourceOf = ({ name, connection }: AwxServer): string =>
  `${name}, ${new Date().toLocaleString()}${connection.insecure ? '. Its certificate is not verified.' : ''}`;
