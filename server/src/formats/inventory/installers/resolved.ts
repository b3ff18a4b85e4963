import { cached, definitionsOf, groupBy, roleOf, type Place, type Project, type Severity } from '../../../core';
import { invalid, span, type Value } from '../../../syntax';
import { hostsOf, type Group, type Host } from '../build';
import { varsFilesIn } from '../blind-spots';
import type { Assignment, HoldsVariables } from '../model';
import { settled, truthOf, valuePlace } from '../values';
import { layering, winners, type Layer, type LoadedInventory } from '../variables';

const byName = cached((assignments: readonly Assignment[]) => new Map(assignments.map((each) => [each.name, each])));
const settle = cached((assignment: Assignment): Assignment => ({ ...assignment, value: settled(assignment.value) }));

/** An inventory as an installer sees it. It caches what it reads, so it must not outlive the query that made it. */
export class Resolved {
  readonly project: Project;
  private readonly layersOf: (host: Host) => readonly Layer[];
  private readonly setByPlay = new Map<string, Assignment | undefined>();
  private readonly hostCache = new Map<string, Host[]>();
  private fileCache: HoldsVariables[] | undefined;
  private hidesVariables: boolean | undefined;
  private layerCache: Layer[] | undefined;
  private nameCache: Map<string, Assignment[]> | undefined;

  constructor(readonly site: LoadedInventory) {
    this.project = site.project;
    this.layersOf = cached(layering(site).ofHost);
  }

  group(name: string): Group | undefined {
    return this.site.inventory.groups.get(name);
  }

  /** Whether it has any of these groups. */
  has(...groups: readonly string[]): boolean {
    return groups.some((name) => this.group(name));
  }

  hosts(...groups: readonly string[]): Host[] {
    const key = JSON.stringify(groups);
    const hosts = this.hostCache.get(key) ?? [...new Set(groups.flatMap((name) => hostsOf(this.group(name))))];
    this.hostCache.set(key, hosts);
    return hosts;
  }

  /** The header of the first of these groups that has one, or else the top of the inventory. */
  placeOf(...groups: readonly string[]): Place {
    const { files, groups: all } = this.site.inventory;
    const place = [...groups, ...all.keys()].map((name) => this.group(name)?.place).find(Boolean);
    const source = place?.source ?? files[0]?.source;
    if (!source) throw new Error('An inventory has no file');
    return { source, at: place?.at ?? span(0, 0) };
  }

  private get layers(): Layer[] {
    const { hosts, groups } = this.site.inventory;
    return (this.layerCache ??= [
      ...new Set([
        ...layering(this.site).ofGroups([...groups.values()]),
        ...[...hosts.values()].flatMap(this.layersOf),
      ]),
    ]);
  }

  /** Every assignment at any level, by name. */
  get assignments(): ReadonlyMap<string, readonly Assignment[]> {
    return (this.nameCache ??= groupBy(
      new Set(this.layers.flatMap(({ assignments }) => assignments)),
      ({ name }) => name,
    ));
  }

  /** Those of these variables that are set at any level. */
  setAmong(...names: readonly string[]): string[] {
    // A look at the files' own names spares most inventories a walk over their hosts.
    const files = (this.fileCache ??= [
      ...this.site.inventory.files,
      ...this.site.folders.flatMap((folder) => varsFilesIn(this.project, folder)),
    ]);
    return names.filter(
      (name) => files.some(({ assignments }) => byName(assignments).has(name)) && this.assignments.has(name),
    );
  }

  sets(...names: readonly string[]): boolean {
    return this.setAmong(...names).length > 0;
  }

  /** The severity of a finding that rests on a variable being unset, where an encrypted file may set it. */
  get unlessEncrypted(): Severity | undefined {
    this.hidesVariables ??= this.layers.some(({ file }) => file?.encrypted || file?.broken);
    return this.hidesVariables ? 'information' : undefined;
  }

  /** The assignment that wins for a host. Templates are unknown, and so is what only a playbook sets. */
  variable(host: Host, name: string): Assignment | undefined {
    const layers = this.layersOf(host);
    const own = byName(layers.findLast(({ assignments }) => byName(assignments).has(name))?.assignments ?? []).get(
      name,
    );
    const merged = own?.value.type === 'map' && this.site.mergesMappings ? winners(this.site, layers).get(name) : own;
    return merged ? settle(merged) : this.fromPlay(name);
  }

  private fromPlay(name: string): Assignment | undefined {
    if (!this.setByPlay.has(name)) {
      const found = definitionsOf(this.project, 'variables', name).find(
        ({ source }) =>
          !roleOf(source.path) &&
          this.project.documents(source.path).every(({ format }) => !format.kind.startsWith('inventory')),
      );
      this.setByPlay.set(name, found && { ...found, value: invalid(undefined) });
    }
    return this.setByPlay.get(name);
  }

  /** Each assignment that wins for one of some hosts, once. */
  winning(name: string, hosts: readonly Host[] = this.hosts('all')): Assignment[] {
    return [...new Set(hosts.flatMap((host) => this.variable(host, name) ?? []))].filter(
      ({ value }) => value.type !== 'unknown',
    );
  }

  /** These three give `fallback` where the variable is unset, and nothing where it is unknown. */
  text(host: Host, name: string, fallback = ''): string | undefined {
    const found = this.variable(host, name);
    return found ? scalarText(found.value) : fallback;
  }

  flag(host: Host, name: string, fallback = false): boolean | undefined {
    const found = this.variable(host, name);
    return found ? truthOf(found.value) : fallback;
  }

  amount(host: Host, name: string, fallback: number): number | undefined {
    const written = this.text(host, name, String(fallback)) ?? '';
    return /^\d+$/.test(written) ? Number(written) : undefined;
  }

  address(host: Host): string | undefined {
    return this.text(host, 'ansible_host', this.text(host, 'ansible_ssh_host', host.name));
  }

  /** The value of the first of these variables that is written, or else the host's line. */
  where(host: Host, ...names: readonly string[]): Place {
    const found = names.map((name) => this.variable(host, name)).find((each) => each?.value.node);
    return found ? valuePlace(found) : { source: host.source, at: host.at };
  }
}

export const scalarText = (value: Value | undefined): string | undefined =>
  value?.type === 'null' ? '' : value && 'value' in value ? String(value.value) : undefined;
