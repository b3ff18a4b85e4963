import { EventEmitter, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, window, type TreeView } from 'vscode';

export const ICONS: Readonly<Record<'good' | 'bad' | 'doubtful' | 'off', ThemeIcon>> = {
  good: new ThemeIcon('pass', new ThemeColor('testing.iconPassed')),
  bad: new ThemeIcon('error', new ThemeColor('problemsErrorIcon.foreground')),
  doubtful: new ThemeIcon('warning', new ThemeColor('problemsWarningIcon.foreground')),
  off: new ThemeIcon('circle-slash'),
};

export interface RowOptions<Target> {
  /** What tells the row from its siblings across refreshes. The default is its label. */
  readonly key?: string;
  readonly description?: string | undefined;
  readonly tooltip?: string | undefined;
  readonly icon?: ThemeIcon | string | undefined;
  /** The `viewItem` that the menus in package.json test for. */
  readonly context?: string;
  readonly target?: Target;
  readonly command?: TreeItem['command'];
  readonly children?: (() => Row<Target>[]) | undefined;
  readonly open?: boolean;
}

/** A tree's row. Its children are made only when it is opened. */
export class Row<Target = never> extends TreeItem {
  constructor(
    readonly text: string,
    readonly options: RowOptions<Target> = {},
  ) {
    const { description, tooltip, icon, context, command } = options;
    super(text, collapsibleStateOf(options));
    this.description = description;
    this.tooltip = tooltip ?? [text, description].filter(Boolean).join('\n');
    this.iconPath = typeof icon === 'string' ? new ThemeIcon(icon) : icon;
    this.contextValue = context;
    this.command = command;
  }
}

function collapsibleStateOf({ children, open }: RowOptions<unknown>): TreeItemCollapsibleState {
  if (!children) return TreeItemCollapsibleState.None;
  return open ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed;
}

/** Gives rows the ids by which the editor remembers what is open. */
function identified<T>(rows: Row<T>[], parent?: Row<T>): Row<T>[] {
  const seen = new Map<string, number>();
  for (const row of rows) {
    const key = row.options.key ?? row.text;
    const occurrence = (seen.get(key) ?? 0) + 1;
    seen.set(key, occurrence);
    row.id = `${parent?.id ?? ''}/${key} ${occurrence}`;
  }
  return rows;
}

/** Gives a view of rows, and a function that refreshes it. */
export function createRowView<T>(
  id: string,
  roots: () => Row<T>[],
  showCollapseAll = false,
): [TreeView<Row<T>>, () => void] {
  const changes = new EventEmitter<void>();
  const view = window.createTreeView<Row<T>>(id, {
    showCollapseAll,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => row,
      getChildren(row) {
        if (!row) return identified(roots());
        return identified(row.options.children?.() ?? [], row);
      },
    },
  });
  return [view, () => changes.fire()];
}

export const joined = (...parts: readonly (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');
