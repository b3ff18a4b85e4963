import { constants, existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, parse } from 'pathe';
import { closest, isWithin, pathFrom, quote, type Related, type Source } from '../core';
import {
  explainHost,
  graphLines,
  hostListing,
  listing,
  loadAsAnsible,
  type LoadedInventory,
} from '../formats/inventory';
import { faultsOfInventory, refusedSetting, type InventoryFaults, type Invocation } from '../formats/inventory/command';
import { decode, disclose, nodeDisk, Workspace, type Disk } from '../workspace';
import { cwd, rootOf, unreadable } from './project';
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

/** Ansible passes over the ansible.cfg of a folder to which anyone can write. Windows has no such permission bit. */
const isWorldWritable = (folder: string): boolean =>
  process.platform !== 'win32' && (statSync(folder).mode & constants.S_IWOTH) !== 0;

/** The ansible.cfg that Ansible would use: the first that exists. */
function readConfig(disk: Disk): Source | undefined {
  const local = join(cwd(), 'ansible.cfg');
  const candidates = [join(homedir(), '.ansible.cfg'), '/etc/ansible/ansible.cfg'];
  if (!isWorldWritable(cwd())) candidates.unshift(local);
  if (process.env.ANSIBLE_CONFIG) {
    // The variable may name the file or its folder.
    const chosen = pathFrom(cwd(), process.env.ANSIBLE_CONFIG);
    candidates.unshift(join(chosen, 'ansible.cfg'), chosen);
  }
  const path = candidates.find((each) => existsSync(each) && statSync(each).isFile());
  if (path === undefined) return undefined;
  // The others are the user's own, and lie in no project.
  const bytes = (path === local ? disk : nodeDisk()).read(path);
  if (typeof bytes === 'string') throw new CannotRun(unreadable(path, bytes));
  return { path, ...decode(bytes) };
}

/** A disk of two projects, the inventory's and the working directory's. No link leads out of the one that it is in. */
function diskAround(path: string): Disk {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  const root = rootOf(isFolder ? path : dirname(path));
  // A link that the user names is followed, even out of the project.
  const isNamedLink = nodeDisk(root).read(path) === 'outside';
  const boundaries = isNamedLink ? [path, rootOf(dirname(path)), rootOf(cwd())] : [root, rootOf(cwd())];
  const disks = boundaries.map((boundary) => ({ boundary, disk: nodeDisk(boundary) }));
  const diskOf = (each: string): Disk | undefined => disks.find(({ boundary }) => isWithin(boundary, each))?.disk;
  return { read: (each) => diskOf(each)?.read(each) ?? 'outside', list: (each) => diskOf(each)?.list(each) };
}

function requireSettingsAccepted(invocation: Invocation): void {
  const refused = refusedSetting(invocation);
  if (!refused) return;
  const { at, message } = refused;
  const source = invocation.config;
  throw new CannotRun(at && source ? `${where({ source, at })}: ${message}` : message);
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
  const disk = diskAround(path);
  const workspace = new Workspace(disk, parse(path).root, { scan: false, kind: 'inventory' });
  const invocation = { cwd: cwd(), config: readConfig(disk), environment: process.env };
  requireSettingsAccepted(invocation);
  const loaded = loadAsAnsible(workspace, path, invocation);
  const faults = faultsOfInventory(loaded, path, invocation);
  requireAllOpened(workspace, faults);

  const describe = (fault: Related): string => `${where(fault)}: ${disclose(workspace, fault, []).tell(fault.message)}`;
  const needsVariables = options.graph === undefined;
  if (faults.fatal && needsVariables) throw new CannotRun(describe(faults.fatal));
  if (faults.fatalSource) throw new CannotRun(describe(faults.fatalSource));
  const omissions = [...faults.skipped.map(describe), ...faults.unmodelled];
  for (const omission of omissions) warn(omission);
  if (faults.versionNote) warn(faults.versionNote);
  printInventory(loaded, options);
  return omissions.length > 0 ? 1 : 0;
}
