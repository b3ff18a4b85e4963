import { changeTo, count, isLoopback, quote } from '../../../../core';
import { stringOf } from '../../../../syntax';
import { valuePlace } from '../../values';
import { layering, winners } from '../../variables';
import { defineProfileRule, type Located, type ProfileRule } from '../profile';
import type { Resolved } from '../resolved';
import { CONTAINERIZED, CONTROLLERS, isMarkedAsBoth, markedFlavour, RPM, WORKERS } from './flavour';
import { rpmExample } from './mesh-rules';

const otherFlavour = defineProfileRule({
  id: 'inventory/aap-ignored-variable',
  severity: 'warning',
  reason:
    "The RPM and the containerized installer name a node's type, peers, port and protocol differently, and each ignores the other's names.",
  bad: rpmExample('receptor_type=hop'),
  good: rpmExample('node_type=execution'),
  *check(view) {
    const own = markedFlavour(view);
    const other = own === RPM ? CONTAINERIZED : RPM;
    for (const key of own ? (['type', 'peers', 'port', 'protocol'] as const) : []) {
      const meant = own?.[key] ?? '';
      const hosts = view.hosts(CONTROLLERS, WORKERS).filter((host) => !view.variable(host, meant));
      for (const { source, at, name } of view.winning(other[key], hosts))
        yield {
          source,
          at,
          message: `The ${own === RPM ? 'RPM' : 'containerized'} installer ignores ${quote(name)}. It reads ${quote(meant)}.`,
          fixes: changeTo(at, meant),
        };
    }
  },
});

function* rpmLayout(view: Resolved): Generator<Located> {
  const [controllers, hubs] = [view.hosts(CONTROLLERS), view.hosts('automationhub')];
  const [first] = controllers;
  if (first && view.text(first, 'pg_host') === '' && (controllers.length > 1 || view.hosts('database').length > 0)) {
    const isWritten = view.variable(first, 'pg_host') !== undefined;
    yield {
      ...(isWritten ? view.where(first, 'pg_host') : view.placeOf('database', CONTROLLERS)),
      // With no password either, the installer's variables are kept somewhere else.
      severity:
        isWritten || view.sets('pg_password', 'pg_database', 'admin_password') ? view.unlessEncrypted : 'information',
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
        ...view.placeOf('automationhub'),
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
  for (const name of view.site.inventory.groups.keys())
    if (/^(?:tower$|isolated_group_)/.test(name))
      yield {
        ...view.placeOf(name),
        severity: 'warning',
        message: `The group ${quote(name)} makes the installer take this for an old inventory to migrate. Rename it.`,
      };
}

function* containerizedLayout(view: Resolved): Generator<Located> {
  const [gateway] = view.hosts('automationgateway');
  const redis = view.hosts('redis').length;
  if (!gateway)
    yield {
      ...view.placeOf('automationgateway', CONTROLLERS),
      // The 2.4 installer had no gateway.
      severity:
        view.has('automationgateway', 'redis') || view.sets('gateway_pg_host', 'gateway_admin_password', 'redis_mode')
          ? 'warning'
          : 'information',
      message: 'From 2.5 the installer needs a host in [automationgateway]. Add one.',
    };
  else if (view.text(gateway, 'redis_mode', 'cluster') === 'cluster' && redis < 6) {
    yield {
      ...(view.has('redis') || !view.sets('redis_mode')
        ? view.placeOf('redis', 'automationgateway')
        : view.where(gateway, 'redis_mode')),
      severity: view.sets('redis_mode') ? undefined : view.unlessEncrypted,
      message: `A Redis cluster needs 6 hosts, but [redis] has ${redis}, so the install fails. Add more, or set "redis_mode=standalone".`,
    };
  }
}

const layout = defineProfileRule({
  id: 'inventory/aap-layout',
  severity: 'error',
  reason:
    'The installer checks which components share a host, and how many each has: one database, a hub apart from the controllers (RPM), a gateway and six Redis hosts for a cluster (containerized).',
  bad: rpmExample('', '[database]\ndb1\ndb2'),
  good: rpmExample('', '[database]\ndb1'),
  *check(view) {
    const flavour = markedFlavour(view);
    const databases = view.hosts('database').length;
    if ((flavour ?? isMarkedAsBoth(view)) && databases > 1)
      yield {
        ...view.placeOf('database'),
        message: `[database] has ${count(databases, 'host')}, but the installer takes only one. Keep one.`,
      };
    if (flavour) yield* flavour === RPM ? rpmLayout(view) : containerizedLayout(view);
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

const globalSetting = defineProfileRule({
  id: 'inventory/aap-setting-not-global',
  severity: 'error',
  reason:
    'The containerized installer checks its passwords and database hosts on localhost, which sees only `[all:vars]`.',
  bad: containerizedExample('automationgateway'),
  good: containerizedExample('all'),
  *check(view) {
    if (markedFlavour(view) !== CONTAINERIZED || view.site.inventory.hosts.has('localhost')) return;
    const global = winners(view.site, layering(view.site).ofGroups([]));
    for (const [name, group] of [...REQUIRED, ['postgresql_admin_password', 'database'] as const]) {
      const [local] = global.has(name) || view.hosts(group).length === 0 ? [] : (view.assignments.get(name) ?? []);
      if (local)
        yield {
          source: local.source,
          at: local.at,
          severity: view.unlessEncrypted,
          message: `The installer looks for ${quote(name)} on localhost, which does not get it from here, so the install fails. Move it to [all:vars].`,
        };
    }
  },
});

const placeholder = defineProfileRule({
  id: 'inventory/aap-placeholder',
  severity: 'warning',
  reason: 'A placeholder such as `<set your own>` is taken literally.',
  bad: `${rpmExample('')}admin_password=<set your own>\n`,
  good: rpmExample(''),
  check: (view) =>
    ((markedFlavour(view) ?? isMarkedAsBoth(view)) ? [...view.assignments.values()].flat() : [])
      .filter(({ name, value }) => /^<[A-Za-z][^<>]*>$/.test(stringOf(value) ?? '') && !name.startsWith('ansible_'))
      .map((assignment) => ({
        ...valuePlace(assignment),
        message: `${quote(assignment.name)} still holds a placeholder, which the installer takes literally. Fill it in.`,
      })),
});

export const installRules: readonly ProfileRule[] = [otherFlavour, layout, globalSetting, placeholder];
