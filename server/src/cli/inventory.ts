import { parse } from 'pathe';
import { closest, pathFrom, quote, type Related } from '../core';
import {
  explainHost,
  faultsOfSite,
  graphLines,
  hostListing,
  listing,
  loadAsAnsible,
  type Site,
} from '../formats/inventory';
import { nodeDisk, Workspace } from '../workspace';
import { cwd, unreadable } from './project';
import { where } from './places';
import { CannotRun, print, printable, warn } from './terminal';

export interface InventoryOptions {
  readonly list?: boolean;
  readonly graph?: string | true;
  readonly host?: string;
  readonly explain?: boolean;
}

function named<T>(members: ReadonlyMap<string, T>, what: string, name: string): T {
  const found = members.get(name);
  if (found) return found;
  const meant = closest(name, members.keys());
  throw new CannotRun(`no ${what} is named ${quote(name)}.${meant ? ` Did you mean ${quote(meant)}?` : ''}`);
}

function render(site: Site, { graph, host, explain }: InventoryOptions): string {
  const { groups, hosts } = site.inventory;
  if (graph !== undefined)
    return graphLines(named(groups, 'group', graph === true ? 'all' : graph))
      .map(printable)
      .join('\n');
  if (host === undefined) return listing(site);
  const found = named(hosts, 'host', host);
  return explain ? explainHost(site, found, cwd()).map(printable).join('\n') : hostListing(site, found);
}

export function inventory(argument: string, options: InventoryOptions): number {
  if (options.explain && options.host === undefined) throw new CannotRun('--explain needs --host NAME');
  if ((options.list ?? options.graph ?? options.host) === undefined)
    throw new CannotRun('say what to print: --list, --graph or --host NAME');
  const path = pathFrom(cwd(), argument);
  // The user named this inventory, so its links are followed wherever they lead, as Ansible does.
  const workspace = new Workspace(nodeDisk(), parse(path).root, { scan: false });
  const site = loadAsAnsible(workspace, path, cwd());
  const { unread, fatal, skipped } = faultsOfSite(site, path);
  if (unread !== undefined) throw new CannotRun(unreadable(unread, workspace.whyUnreadable(unread) ?? 'missing'));
  const line = (fault: Related): string => `${where(fault)}: ${fault.message}`;
  // The tree needs no variables.
  if (fatal && options.graph === undefined) throw new CannotRun(line(fatal));
  for (const fault of skipped) warn(line(fault));
  print(render(site, options));
  return Number(skipped.length > 0);
}
