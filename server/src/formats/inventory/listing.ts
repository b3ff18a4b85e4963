import { mapScalars, mapValue, pythonJson, pythonObject, stringValue, type Entry, type Value } from '../../syntax';
import { hostsOf, withDescendants, type Group, type Host } from './build';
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

/** JSON has no tags, so ansible-inventory marks encrypted and unsafe text with a wrapper. */
function wrapped(value: Value, marksUnsafe: boolean): Value {
  if (value.type === 'string' && !value.mark) return value;
  return mapScalars(value, (part) => {
    if (part.type === 'unknown' && part.why === 'vault') return wrapper('__ansible_vault', part.text);
    const isUnsafe = part.type === 'string' && part.mark === 'unsafe';
    return isUnsafe && marksUnsafe ? wrapper('__ansible_unsafe', part.value) : part;
  });
}

const wrapper = (key: string, text: string): Value => mapValue([entry(key, stringValue(text))]);

const variablesJson = (loaded: LoadedInventory, layers: readonly Layer[], marksUnsafe: boolean, indent = ''): string =>
  pythonObject(
    winners(loaded, layers).values(),
    ({ name, value }, inner) => (INTERNAL.has(name) ? undefined : pythonJson(wrapped(value, marksUnsafe), inner)),
    indent,
  );

const unlessEmpty = (json: string): string | undefined => (json === '{}' ? undefined : json);

function groupJson({ name, hosts, children }: Group, indent: string): string {
  const members: Entry[] = [];
  if (name !== 'all' && hosts.size > 0) members.push(entry('hosts', names(hosts)));
  if (children.size > 0) members.push(entry('children', names(children)));
  return pythonJson(mapValue(members), indent);
}

function metaJson(loaded: LoadedInventory, indent: string): string {
  const { ofHost } = layering(loaded);
  const hosts = hostsOf(loaded.inventory.groups.get('all'));
  const hostJson = (host: Host, inner: string): string | undefined =>
    unlessEmpty(variablesJson(loaded, ofHost(host), true, inner));
  return pythonObject([{ name: 'hostvars' }], (_, inner) => pythonObject(hosts, hostJson, inner), indent);
}

/** What `ansible-inventory --list` prints. */
export function listing(loaded: LoadedInventory): string {
  const meta = { name: '_meta' };
  const groups = [...withDescendants(loaded.inventory.groups.get('all'))].filter(({ name }) => name !== meta.name);
  return pythonObject([...groups, meta], (member, indent) =>
    'hosts' in member ? unlessEmpty(groupJson(member, indent)) : metaJson(loaded, indent),
  );
}

/** What `ansible-inventory --host` prints. It does not mark unsafe text. */
export const hostListing = (loaded: LoadedInventory, host: Host): string =>
  variablesJson(loaded, layering(loaded).ofHost(host), false);

/** What `ansible-inventory --graph` prints. */
export function graphLines(group: Group, depth = 0): string[] {
  const line = (text: string, level: number): string => (level > 0 ? `${'  |'.repeat(level)}--${text}` : text);
  return [
    line(`@${group.name}:`, depth),
    ...[...group.children].flatMap((child) => graphLines(child, depth + 1)),
    ...(group.name === 'all' ? [] : [...group.hosts].map(({ name }) => line(name, depth + 1))),
  ];
}
