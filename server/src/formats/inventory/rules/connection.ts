import {
  cached,
  changeTo,
  defineRule,
  distance,
  isIpAddress,
  isSecretName,
  keysOf,
  propertyOf,
  quote,
  setAlready,
  splitHostPort,
  splitUrl,
  validatorFor,
  type Finding,
  type Rule,
} from '../../../core';
import { stringOf } from '../../../syntax';
import {
  assignmentsByName,
  assignmentsNamed,
  type Assignment,
  type HoldsVariables,
  type InventoryFile,
} from '../model';
import { isUsed } from '../binder/values';
import { setTo, settled, truthOf, valuePlace } from '../values';

const PLACEHOLDER = /<[A-Za-z][\w .-]*>/;
const SURELY_SOUND = /^(?:[a-z][\w.-]*|(?:(?:1?\d?\d|2[0-4]\d|25[0-5])(?:\.(?!$)|$)){4})$/i;
const host = (variables: string): string => `[hops]\nhop1 ${variables}\n`;

function* each(
  file: HoldsVariables,
  names: RegExp,
  judge: (text: string, assignment: Assignment) => Omit<Finding, 'at'> | false | undefined,
): Generator<Finding> {
  for (const assignment of assignmentsNamed(file, names)) {
    const value = settled(assignment.value);
    const text = 'value' in value ? String(value.value) : '';
    const finding = text !== '' && judge(text, assignment);
    // A comment in the value has a finding of its own.
    if (finding && !/\s[#;]/.test(text)) yield { ...finding, at: valuePlace(assignment).at };
  }
}

function addressFault(text: string, assignment: Assignment): Omit<Finding, 'at'> | undefined {
  if (SURELY_SOUND.test(text)) return undefined;
  const say = (problem: string, advice: string, bare?: string): Omit<Finding, 'at'> => ({
    message: `${problem}, so Ansible cannot reach this host. ${advice}`,
    fixes: bare ? setTo(assignment, bare) : [],
  });
  const [url, split, prefixed] = [splitUrl(text), splitHostPort(text), /^(.*)\/\d+$/.exec(text)?.[1] ?? ''];
  const name = quote(assignment.name);
  if (url)
    return say(`${name} takes no scheme such as "${url.scheme}://"`, 'Give the host alone.', url.port ? '' : url.host);
  if (isIpAddress(prefixed)) return say(`${quote(text)} has a prefix length`, 'Give the address alone.', prefixed);
  if (typeof split === 'object' && /^\d+$/.test(split.port))
    return say(`${quote(text)} holds a port`, `Move ${split.port} to "ansible_port".`);
  const isImpossible = /^\d+(?:\.\d+){3,}$/.test(text) && !isIpAddress(text.replace(/\b0+(?=\d)/g, ''));
  return isImpossible ? say(`${quote(text)} is no IPv4 address`, 'Write four numbers from 0 to 255.') : undefined;
}

const badAddress = defineRule<HoldsVariables>({
  id: 'inventory/bad-address',
  severity: 'error',
  reason:
    '`ansible_host` is a name or an address alone: no port, scheme or prefix length. Where the file uses a connection plugin that may read it otherwise, it is a hint.',
  bad: host('ansible_host=192.0.2.256'),
  good: host('ansible_host=192.0.2.25'),
  check(file) {
    const found = [...each(file, /^ansible_(?:ssh_)?host$/, addressFault)];
    const isSpecial = ({ name, value }: Assignment): boolean =>
      name === 'ansible_connection' && !/^(?:ssh|smart|paramiko\w*|winrm|psrp)$/.test(stringOf(value) ?? '');
    if (found.length === 0) return [];
    // On a host line the plugin is that line's alone.
    const special = file.assignments.filter(isSpecial);
    const mayApply = ({ at }: Finding, other: Assignment): boolean =>
      other.line !== 'host' ||
      !file.source.text.slice(Math.min(at.start, other.at.start), Math.max(at.start, other.at.start)).includes('\n');
    return found.map((finding) =>
      !finding.message.includes('no IPv4') && special.some((other) => mayApply(finding, other))
        ? { ...finding, severity: 'hint' }
        : finding,
    );
  },
});

const PLUGINS: Readonly<Record<string, readonly string[]>> = {
  ansible_connection: ['ssh', 'local', 'winrm', 'psrp', 'paramiko_ssh'],
  ansible_become_method: ['sudo', 'su', 'runas'],
};
const OTHER_PLUGINS = ['ksu', 'sesu', 'ssm', 'sshr', 'psrpc'];

const badValue = defineRule<HoldsVariables>({
  id: 'inventory/bad-connection-value',
  severity: 'error',
  reason:
    'A port that is no number from 1 to 65535, a switch that is no boolean, or a plugin one edit away from a built-in one fails the first task. Other plugin names may come from a collection, and are left alone.',
  bad: host('ansible_connection=shh'),
  good: host('ansible_connection=ssh'),
  *check(file) {
    yield* each(file, /^ansible_(?:ssh_)?port$/, (text, { name }) => {
      const isPort = /^\s*\d+\s*$/.test(text) && Number(text) >= 1 && Number(text) <= 65535;
      return (
        !isPort &&
        !PLACEHOLDER.test(text) && {
          message: `${quote(name)} must be a number from 1 to 65535, not ${quote(text)}, or the first task fails.`,
        }
      );
    });
    yield* each(file, /^ansible_become$/, (text, assignment) => {
      const meant = ['true', 'false'].find((word) => distance(text.toLowerCase(), word, 2) <= 2);
      return (
        truthOf(assignment.value) === undefined &&
        !/^[ynft]$/i.test(text) && {
          message: `"ansible_become" must be true or false, not ${quote(text)}, or the first task fails.`,
          fixes: meant ? setTo(assignment, meant) : [],
        }
      );
    });
    yield* each(file, /^ansible_(?:connection|become_method)$/, (text, assignment) => {
      const known = PLUGINS[assignment.name] ?? [];
      if (known.includes(text) || OTHER_PLUGINS.includes(text)) return undefined;
      const meant = known.find((plugin) => distance(text.toLowerCase(), plugin, 1) <= 1);
      return (
        meant !== undefined && {
          message: `Ansible has no plugin ${quote(text)}, so the first task fails. Did you mean ${quote(meant)}?`,
          fixes: setTo(assignment, meant),
        }
      );
    });
  },
});

const placeholder = defineRule<HoldsVariables>({
  id: 'inventory/placeholder',
  severity: 'error',
  reason: "Text such as `<username>`, which AWX's install bundle ships with, is taken literally, so the login fails.",
  bad: host('ansible_user=<username>'),
  good: host('ansible_user=admin'),
  check: (file) =>
    each(file, /^ansible_(?:ssh_|become_)?(?:host|port|user|pass|password|private_key_file)$/, (text, { name }) => {
      const found = text.includes('<') ? PLACEHOLDER.exec(text)?.[0] : undefined;
      if (found === undefined) return undefined;
      const isSecret = isSecretName(name);
      return (
        (!isSecret || (found === text && /pass|secret|your/i.test(text))) && {
          message: `${quote(name)} still holds ${isSecret ? 'a placeholder' : `the placeholder ${quote(found)}`}, so the login fails. Fill it in.`,
        }
      );
    }),
});

const MEANT = new Map(
  Object.entries({
    user: 'username login',
    password: 'pass passwd',
    host: 'ip address addr',
    ssh_private_key_file: 'key_file ssh_key ssh_key_file',
    become: 'sudo',
    become_password: 'sudo_password',
  }).flatMap(([meant, slips]) => slips.split(' ').map((slip) => [`ansible_${slip}`, `ansible_${meant}`])),
);
const OF_OTHER_PLUGINS = /_interpreter$|^ansible_(?:winrm|psrp|paramiko|local|libssh|ksu|dzdo|sesu|doas|ssm|lx[cd])_/;

function meantName(name: string, known: readonly string[]): string | undefined {
  if (known.includes(name) || OF_OTHER_PLUGINS.test(name)) return undefined;
  const most = name.length - 'ansible_'.length >= 8 ? 2 : 1;
  const within = (edits: number): string | undefined => known.find((other) => distance(name, other, edits) <= edits);
  return MEANT.get(name) ?? within(1) ?? within(most);
}

/** The host or group that each variable of an inventory is set on. Those of a vars file all have the same, and none. */
const ownersOfAssignments = cached((file: HoldsVariables | InventoryFile): ReadonlyMap<Assignment, string> => {
  const owners = new Map<Assignment, string>();
  if (!('steps' in file)) return owners;
  for (const step of file.steps) {
    if (step.type === 'variable') owners.set(step.assignment, `group ${step.group}`);
    if (step.type === 'hosts') for (const each of step.variables) owners.set(each, `host ${step.pattern}`);
  }
  return owners;
});

const misspeltName = defineRule<HoldsVariables>({
  id: 'inventory/misspelt-connection-variable',
  severity: 'warning',
  reason:
    'Ansible ignores an `ansible_*` name that it does not know, and uses its default. The set is open, so only a near miss of a known name is reported, and only if nothing reads it.',
  bad: host('ansible_hots=192.0.2.10'),
  good: host('ansible_host=192.0.2.10'),
  *check(file, project) {
    const known = keysOf(propertyOf(propertyOf(validatorFor('inventory').schema, 'all'), 'vars'));
    for (const [name, assignments] of assignmentsByName(file)) {
      if (!/^[a-z]{6,8}_/.test(name)) continue;
      const mended = name.replace(/^[a-z]+/, (word) => (distance(word, 'ansible', 1) <= 1 ? 'ansible' : word));
      const meant =
        mended !== name
          ? known.find((other) => other === mended)
          : name.startsWith('ansible_') && meantName(name, known);
      if (!meant || isUsed(project, name)) continue;
      const owners = ownersOfAssignments(file);
      const ownersOfMeant = new Set(
        assignmentsByName(file)
          .get(meant)
          ?.map((each) => owners.get(each)),
      );
      for (const assignment of assignments) {
        const { at, value } = assignment;
        if (value.type === 'list' || value.type === 'map') continue;
        const isSet = ownersOfMeant.has(owners.get(assignment));
        const advice = isSet ? setAlready(meant) : `Did you mean ${quote(meant)}?`;
        yield {
          at,
          message: `Ansible does not know ${quote(name)}, so it has no effect. ${advice}`,
          fixes: isSet ? [] : changeTo(at, meant),
        };
      }
    }
  },
});

export const connectionRules: readonly Rule<HoldsVariables>[] = [badAddress, badValue, placeholder, misspeltName];
