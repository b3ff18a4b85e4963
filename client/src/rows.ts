import { EventEmitter, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, window, type TreeView } from 'vscode';

export const ICONS: Readonly<Record<'good' | 'bad' | 'doubtful' | 'off', ThemeIcon>> = {
  good: new ThemeIcon('pass', new ThemeColor('testing.iconPassed')),
  bad: new ThemeIcon('error', new ThemeColor('problemsErrorIcon.foreground')),
  doubtful: new ThemeIcon('warning', new ThemeColor('problemsWarningIcon.foreground')),
  off: new ThemeIcon('circle-slash'),
};

export interface RowOptions<Target> {
  /** Tells it from its siblings across refreshes. Its label, unless given. */
  readonly key?: string;
  readonly description?: string | undefined;
  readonly tooltip?: string | undefined;
  readonly icon?: ThemeIcon | string | undefined;
  /** What package.json's menus go by. */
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
    const { children, open, description, tooltip, icon, context, command } = options;
    const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
    super(text, children ? (open ? Expanded : Collapsed) : None);
    this.description = description;
    this.tooltip = tooltip ?? [text, description].filter(Boolean).join('\n');
    this.iconPath = typeof icon === 'string' ? new ThemeIcon(icon) : icon;
    this.contextValue = context;
    this.command = command;
  }
}

/** Gives rows the ids by which the editor remembers what is open. */
function identified<T>(rows: Row<T>[], parent?: Row<T>): Row<T>[] {
  const seen = new Map<string, number>();
  for (const row of rows) {
    const key = row.options.key ?? row.text;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    row.id = `${parent?.id ?? ''}/${key} ${seen.get(key) ?? 0}`;
  }
  return rows;
}

/** A view of rows, and the call that has it read them again. */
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
      getChildren: (row) => identified(row ? (row.options.children?.() ?? []) : roots(), row),
    },
  });
  return [view, () => changes.fire()];
}

export const joined = (...parts: readonly (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');
