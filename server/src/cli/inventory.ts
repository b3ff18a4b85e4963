import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, parse } from 'pathe';
import { closest, pathFrom, quote, type Related } from '../core';
import {
  explainHost,
  faultsOfInventory,
  graphLines,
  hostListing,
  listing,
  loadAsAnsible,
  type LoadedInventory,
} from '../formats/inventory';
import { ansibleSettings } from '../formats/inventory/command';
import { disclose, nodeDisk, Workspace } from '../workspace';
import { cwd, unreadable } from './project';
import { where } from './places';
import { printable } from './printable';
import { CannotRun, print, printData, warn } from './terminal';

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

const printLines = (lines: readonly string[]): void => print(lines.map(printable).join('\n'));

function printInventory(loaded: LoadedInventory, { graph, host, explain }: InventoryOptions): void {
  const { groups, hosts } = loaded.inventory;
  if (graph !== undefined) return printLines(graphLines(named(groups, 'group', graph === true ? 'all' : graph)));
  if (host === undefined) return printData(listing(loaded));
  const found = named(hosts, 'host', host);
  if (explain) printLines(explainHost(loaded, found, cwd()));
  else printData(hostListing(loaded, found));
}

/** The ansible.cfg that Ansible would use: the first that exists. */
function configPath(): string | undefined {
  const candidates = [join(cwd(), 'ansible.cfg'), join(homedir(), '.ansible.cfg'), '/etc/ansible/ansible.cfg'];
  if (process.env.ANSIBLE_CONFIG) {
    // The variable may name the file or its folder.
    const chosen = pathFrom(cwd(), process.env.ANSIBLE_CONFIG);
    candidates.unshift(join(chosen, 'ansible.cfg'), chosen);
  }
  return candidates.find((path) => existsSync(path) && statSync(path).isFile());
}

export function inventory(argument: string, options: InventoryOptions): number {
  if (options.explain && options.host === undefined) throw new CannotRun('--explain needs --host NAME');
  if ((options.list ?? options.graph ?? options.host) === undefined)
    throw new CannotRun('say what to print: --list, --graph or --host NAME');
  const path = pathFrom(cwd(), argument);
  // The user named this inventory, so its links are followed wherever they lead, as Ansible does.
  const workspace = new Workspace(nodeDisk(), parse(path).root, { scan: false, kind: 'inventory' });
  const settings = ansibleSettings(workspace, configPath(), process.env);
  const loaded = loadAsAnsible(workspace, path, cwd(), settings);
  const { hasBadPattern, unread, fatal, skipped } = faultsOfInventory(loaded, path, settings);
  const [denied] = workspace.denied();
  if (denied !== undefined) throw new CannotRun(unreadable(denied, 'denied'));
  if (hasBadPattern)
    throw new CannotRun("cannot apply Ansible's ignore_patterns: one is not valid, or takes too long to match");
  if (unread !== undefined) throw new CannotRun(unreadable(unread, workspace.whyUnreadable(unread) ?? 'missing'));
  const line = (fault: Related): string => `${where(fault)}: ${disclose(workspace, fault, []).tell(fault.message)}`;
  // The tree needs no variables.
  if (fatal && options.graph === undefined) throw new CannotRun(line(fatal));
  for (const fault of skipped) warn(line(fault));
  printInventory(loaded, options);
  return Number(skipped.length > 0);
}
