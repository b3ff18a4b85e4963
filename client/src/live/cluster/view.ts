import { commands, workspace, type Disposable } from 'vscode';
import { ago, type Overview } from '../../../../server/src/live';
import type { AwxResource, ClusterPod, GroupResource, Look, MeshIngress } from '../../../../server/src/protocol';
import { createRowView, ICONS, joined, Row } from '../../rows';
import { failureRow } from '../tree/failure';
import { whileVisible } from '../tree/polling';
import type { ChosenCluster } from './chosen';

export type Resource = AwxResource | MeshIngress;
type Rows = Row<Resource>[];

function rowsOf<T>(look: Look<readonly T[]>, none: string, rowOf: (item: T) => Row<Resource>): Rows {
  if (look === 'denied') return [new Row('Not checked: this login may not list them', { icon: 'lock' })];
  return look === 'missing' || look.found.length === 0 ? [new Row(none)] : look.found.map(rowOf);
}

const podRow = ({ name, namespace, phase, isReady, restarts, troubles, jobId }: ClusterPod): Row<Resource> =>
  new Row(jobId ? `Job ${jobId}` : name, {
    key: name,
    description: joined(troubles[0]?.reason ?? phase, jobId && namespace, restarts > 0 && `${restarts} restarts`),
    tooltip:
      troubles.length > 0
        ? [name, ...troubles.map(({ reason, message }) => `${reason}: ${message}`)].join('\n')
        : undefined,
    icon:
      isReady || phase === 'Succeeded'
        ? ICONS.good
        : troubles.length > 0 || phase === 'Failed'
          ? ICONS.bad
          : ICONS.doubtful,
  });

const SERVER_TITLES: Record<AwxResource['kind'], string> = {
  AWX: 'AWX',
  AutomationController: 'Controller',
  AnsibleAutomationPlatform: 'AAP',
};

const GROUP_ICONS = { done: ICONS.good, pending: ICONS.doubtful, failed: ICONS.bad };

const groupRow = ({ name, namespace, group, state, message }: GroupResource): Row<Resource> =>
  new Row(group || name, {
    key: `${namespace}/${name}`,
    description: joined(state !== 'done' && state, namespace),
    tooltip: message ? `${name}\n${message}` : undefined,
    icon: GROUP_ICONS[state],
  });

/** Few clusters have the operator that makes groups, and the others get no row for them. */
function groupRows(groups: Overview['groups']): Rows {
  if (groups === 'missing') return [];
  return [new Row('Instance Groups', { open: true, children: () => rowsOf(groups, 'None', groupRow) })];
}

const overviewRows = ({ servers, ingresses, groups, jobPods }: Overview): Rows => [
  ...rowsOf(
    servers,
    'No AWX or controller',
    (awx) =>
      new Row(awx.name, {
        description: `${SERVER_TITLES[awx.kind]} in ${awx.namespace}`,
        icon: 'server-environment',
        context: 'awx',
        target: awx,
        open: true,
        children: () => rowsOf(awx.pods, 'No control pod', podRow),
      }),
  ),
  new Row('Mesh Ingresses', {
    open: true,
    children: () =>
      rowsOf(
        ingresses,
        'None',
        (hop) =>
          new Row(hop.name, {
            description: joined(hop.namespace, hop.host),
            icon: 'arrow-swap',
            context: 'ingress',
            target: hop,
          }),
      ),
  }),
  ...groupRows(groups),
  new Row('Job Pods', { open: true, children: () => rowsOf(jobPods, 'None', podRow) }),
];

export function createClusterView(cluster: ChosenCluster): Disposable[] {
  const roots = (): Rows => [
    ...(cluster.failure ? [failureRow<Resource>(cluster.failure)] : []),
    ...(cluster.reading
      ? overviewRows(cluster.reading)
      : cluster.stored && !cluster.failure
        ? [new Row<Resource>('Loading…')]
        : []),
  ];
  const [view, redraw] = createRowView('meshwright.cluster', roots);
  const draw = (): void => {
    const { stored, failure, readAt } = cluster;
    // Until a context is chosen, package.json shows a small view of the same name in place of this one.
    void commands.executeCommand('setContext', 'meshwright.hasCluster', stored !== undefined);
    view.description = joined(
      stored?.context,
      Boolean(failure) && readAt !== undefined && `as of ${ago(Date.now() - readAt)}`,
    );
    redraw();
  };
  draw();
  return [
    view,
    cluster.onDidChange(draw),
    workspace.onDidGrantWorkspaceTrust(draw),
    ...whileVisible(view, () => cluster.refresh()),
  ];
}
