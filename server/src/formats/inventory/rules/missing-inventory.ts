import { basename, dirname, join } from 'pathe';
import {
  changeTo,
  defineRule,
  fix,
  liesAmongTemplates,
  nearMiss,
  quote,
  type Finding,
  type Project,
  type Rule,
} from '../../../core';
import type { AnsibleCfg, InventoryPath } from '../configuration/ansible-cfg';

const namesIn = (project: Project, folder: string): string[] => (project.list(folder) ?? []).map(({ name }) => name);

const stemOf = (name: string): string => name.replace(/\.(?:ya?ml|ini|json)$/, '');

function nearName(name: string, names: readonly string[]): string | undefined {
  if (names.includes(name)) return name;
  return nearMiss(name, names) ?? names.find((each) => stemOf(each) === stemOf(name));
}

/** The path with each missing part changed to a near miss that exists. */
function nearPath(project: Project, path: string): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  const parent = project.list(folder) ? folder : nearPath(project, folder);
  if (parent === undefined) return undefined;
  const name = nearName(basename(path), namesIn(project, parent));
  return name === undefined ? undefined : join(parent, name);
}

/** The finding for a path with quotes or a `#` comment, which ansible.cfg takes for parts of it. */
function decoratedPath({ written, at }: InventoryPath): Finding | undefined {
  const bare = written.replace(/\s*#.*/, '').replace(/^["']|["']$/g, '');
  if (bare === written) return undefined;
  // Only ";" starts a comment after a value.
  const hash = written.indexOf('#');
  const comment = hash < 0 ? '' : ` ;${written.slice(hash + 1)}`;
  return {
    at,
    message: `Quotes and "#" are part of the path here, so Ansible finds no inventory. Write ${bare}.`,
    fixes: fix(`Change to ${quote(bare)}`, false, { at, text: bare + comment }),
  };
}

function missingPath({ written, at }: InventoryPath, meant: string | undefined, isOnlySource: boolean): Finding {
  const effect = isOnlySource ? 'finds no hosts' : 'has only the hosts of the other sources';
  if (!meant || written.includes('..')) {
    const message = `${quote(written)} is not in this project. Without it Ansible ${effect}.`;
    return { at, severity: 'hint', message, cause: 'missing' };
  }
  return {
    at,
    message: `${quote(written)} does not exist, so Ansible ${effect}. Did you mean ${quote(meant)}?`,
    fixes: changeTo(at, meant),
  };
}

export const missingInventory: Rule<AnsibleCfg> = defineRule({
  id: 'inventory/path-not-found',
  severity: 'warning',
  reason:
    'The `inventory` of ansible.cfg names nothing, so Ansible warns and runs without those hosts. Quotes and a `#` comment are part of the path there. A path that is merely missing may be ignored by git, and gets a hint.',
  bad: '[hops]\nhop1\n#- ansible.cfg\n[defaults]\ninventory = host.ini\n',
  good: '[hops]\nhop1\n#- ansible.cfg\n[defaults]\ninventory = hosts.ini\n',
  *check({ source, inventories }, project) {
    // The paths in a template hold for the place that it is copied to.
    if (liesAmongTemplates(source.path, project.root)) return;
    for (const inventory of inventories) {
      const { path } = inventory;
      if (!path?.startsWith(`${project.root}/`)) continue;
      if (namesIn(project, dirname(path)).includes(basename(path))) continue;

      const decorated = decoratedPath(inventory);
      if (decorated) {
        // The paths after it are the rest of the same comment or quoted list.
        yield decorated;
        return;
      }
      const meant = nearPath(project, path)?.slice(dirname(source.path).length + 1);
      yield missingPath(inventory, meant, inventories.length === 1);
    }
  },
});
