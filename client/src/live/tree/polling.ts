import { Disposable, workspace, type TreeView } from 'vscode';

/** Refreshes when a view comes into sight, and again and again for as long as it stays. */
export function whileVisible<T>(view: TreeView<T>, refresh: () => Promise<void>): Disposable[] {
  let next: NodeJS.Timeout | undefined;
  const poll = async (): Promise<void> => {
    clearTimeout(next);
    if (!view.visible) return;
    await refresh();
    const seconds = workspace.getConfiguration('meshwright').get<number>('refreshInterval', 30);
    clearTimeout(next);
    if (seconds > 0) next = setTimeout(() => void poll(), seconds * 1000);
  };
  void poll();
  return [view.onDidChangeVisibility(poll), new Disposable(() => clearTimeout(next))];
}
