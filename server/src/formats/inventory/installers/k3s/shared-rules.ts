import { fix, quote, series } from '../../../../core';
import { lineEnd, slice, span, stringOf } from '../../../../syntax';
import type { Host } from '../../build';
import { setTo, valuePlace } from '../../values';
import { defineInstallerRule, type InstallerRule } from '../installer';
import type { InstallerInventory } from '../installer-inventory';

export const isTechnoTim = (inventory: InstallerInventory): boolean =>
  inventory.hasGroup('master') &&
  inventory.hasGroup('k3s_cluster') &&
  inventory.setsAny('apiserver_endpoint', 'metal_lb_ip_range', 'kube_vip_tag_version');

/** The groups of servers and of workers. Nothing where a variable gives them other names. */
export function rolesOf(inventory: InstallerInventory): readonly [string, string] | undefined {
  const names = isTechnoTim(inventory) ? (['master', 'node'] as const) : (['server', 'agent'] as const);
  const renames = [
    ['server_group', names[0]],
    ['agent_group', names[1]],
    ['group_name_master', names[0]],
  ] as const;
  return renames.some(([variable, name]) =>
    inventory.assignments.get(variable)?.some(({ value }) => stringOf(value) !== name),
  )
    ? undefined
    : names;
}

export const serversOf = (inventory: InstallerInventory): Host[] =>
  inventory.hosts(...(rolesOf(inventory)?.slice(0, 1) ?? []));

/** Whether the servers' arguments, configuration or environment name a datastore. Unknown where a template may. */
export function namesDatastore(inventory: InstallerInventory): boolean | undefined {
  const texts = ['extra_server_args', 'extra_args', 'server_config_yaml', 'extra_service_envs', 'extra_install_envs']
    .flatMap((name) => inventory.assignments.get(name) ?? [])
    .map(({ source, value }) =>
      value.type === 'unknown' ? '{{' : (stringOf(value) ?? (value.node ? slice(source.text, value.node) : '')),
    );
  if (texts.some((text) => /^[^#\n]*datastore[-_]endpoint/im.test(text))) return true;
  return inventory.severityIfHidden || (!isTechnoTim(inventory) && texts.some((text) => text.includes('{{')))
    ? undefined
    : false;
}

export const example = (variables: string, servers = 'server1'): string =>
  `[server]\n${servers}\n\n[k3s_cluster:children]\nserver\n#- group_vars/all.yml\napi_endpoint: server1\n${variables}\n`;

export const commentInArguments: InstallerRule = defineInstallerRule({
  id: 'inventory/k3s-comment-in-arguments',
  severity: 'warning',
  reason: 'Inside a `>` or `|` block `#` starts no comment, so it and the words after it are passed on to k3s.',
  bad: example('extra_server_args: >-\n  --disable traefik\n  # --disable servicelb'),
  good: example('extra_server_args: >-\n  --disable traefik\n  {# --disable servicelb #}'),
  *check(inventory) {
    for (const { source, name, value } of ['extra_server_args', 'extra_agent_args', 'extra_args'].flatMap(
      (each) => inventory.assignments.get(each) ?? [],
    )) {
      const { node } = value;
      if (
        node?.kind !== 'scalar' ||
        (node.style !== 'folded' && node.style !== 'literal') ||
        !stringOf(value)?.includes('#')
      )
        continue;
      const start = lineEnd(source.text, node.start);
      const body = source.text
        .slice(start, node.end)
        .replace(/\{#.*?#\}|\{\{.*?\}\}|\{%.*?%\}/gs, (part) => 'x'.repeat(part.length));
      for (const { 0: comment, index } of body.matchAll(/(?<=\s)#[^\r\n]*/g)) {
        const at = span(start + index, start + index + comment.trimEnd().length);
        yield {
          source,
          at,
          message: `Inside this block "#" starts no comment, so it and the words after it become part of ${quote(name)}. Delete them, or write {# … #}.`,
          fixes: fix('Make it a Jinja comment', false, { at, text: `{${slice(source.text, at)} #}` }),
        };
      }
    }
  },
});

export const version: InstallerRule = defineInstallerRule({
  id: 'inventory/k3s-version',
  severity: 'error',
  reason: '`k3s_version` is a release tag, with its `v` and its `+k3sN`. Anything else cannot be downloaded.',
  bad: example('k3s_version: v1.31.12'),
  good: example('k3s_version: v1.31.12+k3s1'),
  *check(inventory) {
    for (const assignment of inventory.setsAny('airgap_dir') ? [] : inventory.winning('k3s_version')) {
      const [written, bare, suffix = '+k3s1'] =
        /^v?(\d+\.\d+\.\d+(?:-rc\d+)?)(\+k3s\d+)?$|^v?\d+\.\d+$/.exec(stringOf(assignment.value) ?? '') ?? [];
      const meant = bare && `v${bare}${suffix}`;
      if (written !== undefined && written !== meant)
        yield {
          ...valuePlace(assignment),
          message: `No k3s release has the tag ${quote(written)}, so the download fails. Write the full tag, such as ${meant ?? 'v1.31.12+k3s1'}.`,
          fixes: meant ? setTo(assignment, meant) : [],
        };
    }
  },
});

export const cluster: InstallerRule = defineInstallerRule({
  id: 'inventory/k3s-cluster',
  severity: 'warning',
  reason:
    "An even number of servers is no safer than one fewer, a server already runs pods, and the sample's token lets anyone join. A node outside `k3s_cluster` is never prepared, which is an error.",
  bad: example('k3s_version: v1.31.12+k3s1', 'server1\nserver2'),
  good: example('k3s_version: v1.31.12+k3s1'),
  *check(inventory) {
    for (const assignment of ['token', 'k3s_token'].flatMap((name) => inventory.winning(name)))
      if (/^(?:changeme!$|some-SUPER-)/.test(stringOf(assignment.value) ?? ''))
        yield {
          source: assignment.source,
          at: assignment.at,
          message: `${quote(assignment.name)} is still the sample's, so anyone can join the cluster. Make a new one.`,
        };
    const roles = rolesOf(inventory);
    if (!roles) return;
    const [servers, members] = [serversOf(inventory), new Set(inventory.hosts('k3s_cluster'))];
    const [first] = servers;
    if (
      first &&
      servers.length % 2 === 0 &&
      inventory.flag(first, 'use_external_database') === false &&
      namesDatastore(inventory) === false
    )
      yield {
        ...inventory.placeOfGroup(roles[0]),
        message: `With ${servers.length} servers, losing ${servers.length / 2} stops the cluster, so they are no safer than ${servers.length - 1}. Use an odd number.`,
      };
    for (const group of roles) {
      const outside = inventory
        .hosts(group)
        .filter((host) => !members.has(host))
        .map(({ name }) => quote(name));
      if (outside.length > 0)
        yield {
          ...inventory.placeOfGroup(group),
          severity: 'error',
          message: `${series(outside, 'and', 3)} of ${quote(group)} ${outside.length > 1 ? 'are' : 'is'} not under "k3s_cluster", and so will miss its preparation and variables. Make the group its child.`,
        };
    }
    for (const { name } of inventory.hosts(roles[1]).filter((host) => servers.includes(host)))
      yield {
        ...inventory.placeOfGroup(roles[1]),
        message: `${quote(name)} is a server too, so it gets two k3s services. A server already runs pods: remove it from ${quote(roles[1])}.`,
      };
  },
});
