import { mapScalars, mapValue, pythonJson, pythonObject, stringValue, type Entry, type Value } from '../../syntax';
import { hostsOf, type Group, type Host } from './build';
import { layering, winners, type Layer, type LoadedInventory } from './variables';

/** What ansible-inventory leaves out, since Ansible sets them itself. */
const INTERNAL = new Set([
  ...'groups group_names hostvars playbook_dir play_hosts role_name role_names role_path role_uuid'.split(' '),
  ...['dir', 'file', 'hostname', 'hostname_short'].map((name) => `inventory_${name}`),
  ...`async_path collection_name config_file dependent_role_names diff_mode facts forks inventory_sources limit play_batch
    play_hosts play_hosts_all play_role_names playbook_python role_name role_names run_tags skip_tags verbosity version`
    .split(/\s+/)
    .map((name) => `ansible_${name}`),
]);

const entry = (name: string, value: Value): Entry => ({ name, key: stringValue(name), value });
const names = (members: Iterable<Group | Host>): Value => ({
  type: 'list',
  items: [...members].map(({ name }) => stringValue(name)),
});

function wrapped(value: Value, marksUnsafe: boolean): Value {
  if (value.type === 'string' && !value.mark) return value;
  return mapScalars(value, (part) => {
    if (part.type === 'unknown' && part.why === 'vault')
      return mapValue([entry('__ansible_vault', stringValue(part.text))]);
    return marksUnsafe && part.type === 'string' && part.mark === 'unsafe'
      ? mapValue([entry('__ansible_unsafe', stringValue(part.value))])
      : part;
  });
}

const variablesJson = (loaded: LoadedInventory, layers: readonly Layer[], marksUnsafe: boolean, indent = ''): string =>
  pythonObject(
    winners(loaded, layers).values(),
    ({ name, value }, inner) => (INTERNAL.has(name) ? undefined : pythonJson(wrapped(value, marksUnsafe), inner)),
    indent,
  );

const filled = (json: string): string | undefined => (json === '{}' ? undefined : json);

function groupJson({ name, hosts, children }: Group, indent: string): string {
  const members = [
    ...(name === 'all' || hosts.size === 0 ? [] : [entry('hosts', names(hosts))]),
    ...(children.size > 0 ? [entry('children', names(children))] : []),
  ];
  return pythonJson(mapValue(members), indent);
}

/** As `ansible-inventory --list`. */
export function listing(loaded: LoadedInventory): string {
  const all = loaded.inventory.groups.get('all');
  const reached = new Set(all ? [all] : []);
  for (const group of reached) for (const child of group.children) reached.add(child);
  const { ofHost } = layering(loaded);
  const hostvars = (_: unknown, indent: string): string =>
    pythonObject(hostsOf(all), (host, inner) => filled(variablesJson(loaded, ofHost(host), true, inner)), indent);
  const meta = { name: '_meta' };
  return pythonObject([...[...reached].filter(({ name }) => name !== meta.name), meta], (member, indent) =>
    'hosts' in member ? filled(groupJson(member, indent)) : pythonObject([{ name: 'hostvars' }], hostvars, indent),
  );
}

/** As `ansible-inventory --host`, which prints unsafe text as any other. */
export const hostListing = (loaded: LoadedInventory, host: Host): string =>
  variablesJson(loaded, layering(loaded).ofHost(host), false);

/** As `ansible-inventory --graph`. */
export function graphLines(group: Group, depth = 0): string[] {
  const line = (text: string, level: number): string => (level > 0 ? `${'  |'.repeat(level)}--${text}` : text);
  return [
    line(`@${group.name}:`, depth),
    ...[...group.children].flatMap((child) => graphLines(child, depth + 1)),
    ...(group.name === 'all' ? [] : [...group.hosts].map(({ name }) => line(name, depth + 1))),
  ];
}
