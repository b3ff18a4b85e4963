import { changeTo, count, isLoopback, quote } from '../../../../core';
import { stringOf } from '../../../../syntax';
import { valuePlace } from '../../values';
import { layering, winners } from '../../variables';
import { defineInstallerRule, type PlacedFinding, type InstallerRule } from '../installer';
import type { InstallerInventory } from '../installer-inventory';
import { CONTAINERIZED, CONTROLLERS, isMarkedAsBoth, markedFlavour, RPM, WORKERS } from './flavour';
import { rpmExample } from './mesh-rules';

const otherFlavour = defineInstallerRule({
  id: 'inventory/aap-ignored-variable',
  severity: 'warning',
  reason:
    "The RPM and the containerized installer name a node's type, peers, port and protocol differently, and each ignores the other's names.",
  bad: rpmExample('receptor_type=hop'),
  good: rpmExample('node_type=execution'),
  *check(inventory) {
    const own = markedFlavour(inventory);
    const other = own === RPM ? CONTAINERIZED : RPM;
    for (const key of own ? (['type', 'peers', 'port', 'protocol'] as const) : []) {
      const meant = own?.[key] ?? '';
      const hosts = inventory.hosts(CONTROLLERS, WORKERS).filter((host) => !inventory.variable(host, meant));
      for (const { source, at, name } of inventory.winning(other[key], hosts))
        yield {
          source,
          at,
          message: `The ${own === RPM ? 'RPM' : 'containerized'} installer ignores ${quote(name)}. It reads ${quote(meant)}.`,
          fixes: changeTo(at, meant),
        };
    }
  },
});

function* rpmLayout(inventory: InstallerInventory): Generator<PlacedFinding> {
  const [controllers, hubs] = [inventory.hosts(CONTROLLERS), inventory.hosts('automationhub')];
  const [first] = controllers;
  if (
    first &&
    inventory.text(first, 'pg_host') === '' &&
    (controllers.length > 1 || inventory.hosts('database').length > 0)
  ) {
    const isWritten = inventory.variable(first, 'pg_host') !== undefined;
    yield {
      ...(isWritten ? inventory.placeOfVariable(first, 'pg_host') : inventory.placeOfGroup('database', CONTROLLERS)),
      // With no password either, the installer's variables are kept somewhere else.
      severity:
        isWritten || inventory.setsAny('pg_password', 'pg_database', 'admin_password')
          ? inventory.severityIfHidden
          : 'information',
      message: `With ${controllers.length > 1 ? 'several controllers' : 'a database host'}, "pg_host" must name the database, or the install fails. Set it.`,
    };
  }
  for (const { name, source, at } of new Set([...controllers, ...hubs]))
    if (isLoopback(name))
      yield {
        source,
        at,
        message: `The installer refuses ${quote(name)} as a name. Use the machine's real one; "ansible_connection=local" may stay.`,
      };
  for (const hub of hubs) {
    const { name, source, at } = hub;
    if (controllers.includes(hub))
      yield {
        ...inventory.placeOfGroup('automationhub'),
        message: `The hub cannot share ${quote(name)} with a controller, so the install fails. Give it a host of its own.`,
      };
    if (name.includes('_'))
      yield {
        source,
        at,
        severity: 'warning',
        message: `With "_" in the hub's name ${quote(name)}, image sync fails. Rename the host.`,
      };
  }
  for (const name of inventory.groupNames)
    if (/^(?:tower$|isolated_group_)/.test(name))
      yield {
        ...inventory.placeOfGroup(name),
        severity: 'warning',
        message: `The group ${quote(name)} makes the installer take this for an old inventory to migrate. Rename it.`,
      };
}

function* containerizedLayout(inventory: InstallerInventory): Generator<PlacedFinding> {
  const [gateway] = inventory.hosts('automationgateway');
  const redis = inventory.hosts('redis').length;
  if (!gateway)
    yield {
      ...inventory.placeOfGroup('automationgateway', CONTROLLERS),
      // The 2.4 installer had no gateway.
      severity:
        inventory.hasGroup('automationgateway', 'redis') ||
        inventory.setsAny('gateway_pg_host', 'gateway_admin_password', 'redis_mode')
          ? 'warning'
          : 'information',
      message: 'From 2.5 the installer needs a host in [automationgateway]. Add one.',
    };
  else if (inventory.text(gateway, 'redis_mode', 'cluster') === 'cluster' && redis < 6) {
    yield {
      ...(inventory.hasGroup('redis') || !inventory.setsAny('redis_mode')
        ? inventory.placeOfGroup('redis', 'automationgateway')
        : inventory.placeOfVariable(gateway, 'redis_mode')),
      severity: inventory.setsAny('redis_mode') ? undefined : inventory.severityIfHidden,
      message: `A Redis cluster needs 6 hosts, but [redis] has ${redis}, so the install fails. Add more, or set "redis_mode=standalone".`,
    };
  }
}

const layout = defineInstallerRule({
  id: 'inventory/aap-layout',
  severity: 'error',
  reason:
    'The installer checks which components share a host, and how many each has: one database, a hub apart from the controllers (RPM), a gateway and six Redis hosts for a cluster (containerized).',
  bad: rpmExample('', '[database]\ndb1\ndb2'),
  good: rpmExample('', '[database]\ndb1'),
  *check(inventory) {
    const flavour = markedFlavour(inventory);
    const databases = inventory.hosts('database').length;
    if ((flavour ?? isMarkedAsBoth(inventory)) && databases > 1)
      yield {
        ...inventory.placeOfGroup('database'),
        message: `[database] has ${count(databases, 'host')}, but the installer takes only one. Keep one.`,
      };
    if (flavour) yield* flavour === RPM ? rpmLayout(inventory) : containerizedLayout(inventory);
  },
});

const REQUIRED = Object.entries({
  controller: CONTROLLERS,
  gateway: 'automationgateway',
  hub: 'automationhub',
  eda: 'automationeda',
}).flatMap(([prefix, group]) =>
  ['admin_password', 'pg_host', 'pg_password'].map((name) => [`${prefix}_${name}`, group] as const),
);

const containerizedExample = (group: string): string =>
  `[automationgateway]\ngateway1\n\n[${group}:vars]\nredis_mode=standalone\ngateway_pg_host=db.example.com\n`;

const globalSetting = defineInstallerRule({
  id: 'inventory/aap-setting-not-global',
  severity: 'error',
  reason:
    'The containerized installer checks its passwords and database hosts on localhost, which sees only `[all:vars]`.',
  bad: containerizedExample('automationgateway'),
  good: containerizedExample('all'),
  *check(inventory) {
    if (markedFlavour(inventory) !== CONTAINERIZED || inventory.host('localhost')) return;
    const global = winners(inventory.loaded, layering(inventory.loaded).ofGroups([]));
    for (const [name, group] of [...REQUIRED, ['postgresql_admin_password', 'database'] as const]) {
      const [local] =
        global.has(name) || inventory.hosts(group).length === 0 ? [] : (inventory.assignments.get(name) ?? []);
      if (local)
        yield {
          source: local.source,
          at: local.at,
          severity: inventory.severityIfHidden,
          message: `The installer looks for ${quote(name)} on localhost, which does not get it from here, so the install fails. Move it to [all:vars].`,
        };
    }
  },
});

const placeholder = defineInstallerRule({
  id: 'inventory/aap-placeholder',
  severity: 'warning',
  reason: 'A placeholder such as `<set your own>` is taken literally.',
  bad: `${rpmExample('')}admin_password=<set your own>\n`,
  good: rpmExample(''),
  check: (inventory) =>
    ((markedFlavour(inventory) ?? isMarkedAsBoth(inventory)) ? [...inventory.assignments.values()].flat() : [])
      .filter(({ name, value }) => /^<[A-Za-z][^<>]*>$/.test(stringOf(value) ?? '') && !name.startsWith('ansible_'))
      .map((assignment) => ({
        ...valuePlace(assignment),
        message: `${quote(assignment.name)} still holds a placeholder, which the installer takes literally. Fill it in.`,
      })),
});

export const installRules: readonly InstallerRule[] = [otherFlavour, layout, globalSetting, placeholder];
