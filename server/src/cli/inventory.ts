import { parse, resolve } from 'pathe';
import type { Related } from '../core';
import { faultsOfSite, listing, loadAsAnsible } from '../formats/inventory';
import { nodeDisk, Workspace } from '../workspace';
import { cwd, unreadable } from './project';
import { where } from './report';
import { CannotRun, print, warn } from './terminal';

export interface InventoryOptions {
  readonly list?: boolean;
}

export function inventory(argument: string, options: InventoryOptions): number {
  if (!options.list) throw new CannotRun('say what to print: --list');
  const path = resolve(cwd(), argument);
  // The user named this inventory, so its links are followed wherever they lead, as Ansible does.
  const workspace = new Workspace(nodeDisk(), parse(path).root, { scan: false });
  const site = loadAsAnsible(workspace, path, cwd());
  const { unread, fatal, skipped } = faultsOfSite(site, path);
  if (unread !== undefined) throw new CannotRun(unreadable(unread, workspace.whyUnreadable(unread) ?? 'missing'));
  const line = (fault: Related): string => `${where(fault)}: ${fault.message}`;
  if (fatal) throw new CannotRun(line(fatal));
  print(listing(site));
  for (const fault of skipped) warn(line(fault));
  return Number(skipped.length > 0);
}
