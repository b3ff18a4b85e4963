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
import { ansibleSettings, type InventoryFaults } from '../formats/inventory/command';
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

function findNamed<T>(members: ReadonlyMap<string, T>, what: 'group' | 'host', name: string): T {
  const found = members.get(name);
  if (found) return found;
  const problem = `no ${what} is named ${quote(name)}.`;
  const meant = closest(name, members.keys());
  throw new CannotRun(meant ? `${problem} Did you mean ${quote(meant)}?` : problem);
}

const printLines = (lines: readonly string[]): void => print(lines.map(printable).join('\n'));

function printInventory(loaded: LoadedInventory, { graph, host, explain }: InventoryOptions): void {
  const { groups, hosts } = loaded.inventory;
  if (graph !== undefined) {
    const root = findNamed(groups, 'group', graph === true ? 'all' : graph);
    return printLines(graphLines(root));
  }
  if (host === undefined) return printData(listing(loaded));
  const found = findNamed(hosts, 'host', host);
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

/** Stops the command where a file that Ansible would read could not be opened, since the output would be false. */
function requireAllOpened(workspace: Workspace, { hasBadPattern, unread }: InventoryFaults): void {
  const [denied] = workspace.denied();
  if (denied !== undefined) throw new CannotRun(unreadable(denied, 'denied'));
  if (hasBadPattern) {
    throw new CannotRun("cannot apply Ansible's ignore_patterns: one is not valid, or takes too long to match");
  }
  if (unread !== undefined) throw new CannotRun(unreadable(unread, workspace.whyUnreadable(unread) ?? 'missing'));
}

export function inventory(argument: string, options: InventoryOptions): number {
  if (options.explain && options.host === undefined) throw new CannotRun('--explain needs --host NAME');
  const printsSomething = (options.list ?? options.graph ?? options.host) !== undefined;
  if (!printsSomething) throw new CannotRun('say what to print: --list, --graph or --host NAME');

  const path = pathFrom(cwd(), argument);
  // The user named this inventory, so its links are followed wherever they lead, as Ansible does.
  const workspace = new Workspace(nodeDisk(), parse(path).root, { scan: false, kind: 'inventory' });
  const settings = ansibleSettings(workspace, configPath(), process.env);
  const loaded = loadAsAnsible(workspace, path, cwd(), settings);
  const faults = faultsOfInventory(loaded, path, settings);
  requireAllOpened(workspace, faults);

  const describe = (fault: Related): string => `${where(fault)}: ${disclose(workspace, fault, []).tell(fault.message)}`;
  const needsVariables = options.graph === undefined;
  if (faults.fatal && needsVariables) throw new CannotRun(describe(faults.fatal));
  for (const fault of faults.skipped) warn(describe(fault));
  printInventory(loaded, options);
  return faults.skipped.length > 0 ? 1 : 0;
}
