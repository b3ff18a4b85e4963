import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, window, type Disposable } from 'vscode';
import { isHealthy } from '../../../server/src/live';
import type { Instance } from '../../../server/src/protocol';
import type { LiveSession } from './session';

export class InstanceItem extends TreeItem {
  constructor(readonly instance: Instance) {
    const { id, hostname, type, state, enabled, capacity, consumedCapacity, errors } = instance;
    super(hostname, errors ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None);
    const load = type === 'hop' ? [] : [`${consumedCapacity} of ${capacity} in use`];
    this.id = `${id} ${String(errors !== '')}`;
    this.description = [type, enabled ? state : `${state}, disabled`, ...load].join(' · ');
    this.tooltip = [hostname, this.description, errors].filter(Boolean).join('\n');
    this.contextValue = 'instance';
    this.iconPath = iconOf(instance);
  }
}

function iconOf(instance: Instance): ThemeIcon {
  if (instance.state === 'installed' && !instance.errors)
    return new ThemeIcon('question', new ThemeColor('problemsWarningIcon.foreground'));
  if (!isHealthy(instance)) return new ThemeIcon('error', new ThemeColor('problemsErrorIcon.foreground'));
  return instance.enabled ? new ThemeIcon('pass', new ThemeColor('testing.iconPassed')) : new ThemeIcon('circle-slash');
}

const errorItems = ({ errors }: Instance): TreeItem[] =>
  errors
    .split('\n')
    .filter(Boolean)
    .map((line) => Object.assign(new TreeItem(line), { tooltip: errors }));

export function createInstancesView(session: LiveSession): Disposable[] {
  const view = window.createTreeView<TreeItem>('meshwright.instances', {
    treeDataProvider: {
      onDidChangeTreeData: session.onDidChange,
      getTreeItem: (item) => item,
      async getChildren(item) {
        if (item) return item instanceof InstanceItem ? errorItems(item.instance) : [];
        const state = await session.loaded();
        return state.name === 'connected' ? state.instances.map((instance) => new InstanceItem(instance)) : [];
      },
    },
  });
  const describe = (): void => {
    const { state } = session;
    const isPartial = state.name === 'connected' && !state.user.seesAll;
    // A message would hide the welcome view, so a failure's cause goes beside the title.
    view.description = state.name === 'connected' ? state.client.base.host : 'message' in state ? state.message : '';
    view.message = isPartial
      ? `${state.user.name} is no administrator or auditor, so AWX shows only some instances.`
      : '';
  };
  return [view, session.onDidChange(describe)];
}
