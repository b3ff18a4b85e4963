import {
  cached,
  changeTo,
  defineRule,
  distance,
  keysOf,
  propertyOf,
  quote,
  setAlready,
  validatorFor,
  type Rule,
} from '../../../core';
import { isUsed } from '../binder/values';
import { assignmentsByName, type Assignment, type HoldsVariables, type InventoryFile } from '../model';

/** Names that people guess, and that are too far from the real ones to be found by their distance. */
const COMMON_GUESSES = new Map([
  ['ansible_username', 'ansible_user'],
  ['ansible_login', 'ansible_user'],
  ['ansible_pass', 'ansible_password'],
  ['ansible_passwd', 'ansible_password'],
  ['ansible_ip', 'ansible_host'],
  ['ansible_address', 'ansible_host'],
  ['ansible_addr', 'ansible_host'],
  ['ansible_key_file', 'ansible_ssh_private_key_file'],
  ['ansible_ssh_key', 'ansible_ssh_private_key_file'],
  ['ansible_ssh_key_file', 'ansible_ssh_private_key_file'],
  ['ansible_sudo', 'ansible_become'],
  ['ansible_sudo_password', 'ansible_become_password'],
]);
const OF_OTHER_PLUGINS = /_interpreter$|^ansible_(?:winrm|psrp|paramiko|local|libssh|ksu|dzdo|sesu|doas|ssm|lx[cd])_/;

/** The known variable that a name is a slip for, in its `ansible` or in the rest. */
function meantName(name: string, known: readonly string[]): string | undefined {
  const prefix = /^([a-z]{6,8})_/.exec(name)?.[1];
  if (prefix === undefined || distance(prefix, 'ansible', 1) > 1) return undefined;
  if (prefix !== 'ansible') {
    const mended = `ansible${name.slice(prefix.length)}`;
    return known.includes(mended) ? mended : undefined;
  }

  if (known.includes(name) || OF_OTHER_PLUGINS.test(name)) return undefined;
  const mostEdits = name.length - 'ansible_'.length >= 8 ? 2 : 1;
  const within = (edits: number): string | undefined => known.find((other) => distance(name, other, edits) <= edits);
  return COMMON_GUESSES.get(name) ?? within(1) ?? within(mostEdits);
}

/** The host or group that each variable of an inventory is set on. A vars file has one owner, so its map is empty. */
const ownersOfAssignments = cached((file: HoldsVariables | InventoryFile): ReadonlyMap<Assignment, string> => {
  const owners = new Map<Assignment, string>();
  if (!('steps' in file)) return owners;
  for (const step of file.steps) {
    if (step.type === 'variable') owners.set(step.assignment, `group ${step.group}`);
    if (step.type !== 'hosts') continue;
    for (const assignment of step.variables) owners.set(assignment, `host ${step.pattern}`);
  }
  return owners;
});

export const misspeltName: Rule<HoldsVariables> = defineRule({
  id: 'inventory/misspelt-connection-variable',
  severity: 'warning',
  reason:
    'Ansible ignores an `ansible_*` name that it does not know, and uses its default. The set is open, so only a near miss of a known name is reported, and only if nothing reads it.',
  bad: '[hops]\nhop1 ansible_hots=192.0.2.10\n',
  good: '[hops]\nhop1 ansible_host=192.0.2.10\n',
  *check(file, project) {
    const known = keysOf(propertyOf(propertyOf(validatorFor('inventory').schema, 'all'), 'vars'));
    const byName = assignmentsByName(file);
    for (const [name, assignments] of byName) {
      const meant = meantName(name, known);
      if (!meant || isUsed(project, name)) continue;
      const owners = ownersOfAssignments(file);
      const ownersOfMeant = new Set(byName.get(meant)?.map((each) => owners.get(each)));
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
