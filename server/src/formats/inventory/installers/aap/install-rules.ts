import { changeTo, count, isLoopback, quote, type Severity } from '../../../../core';
import { stringOf } from '../../../../syntax';
import { valuePlace } from '../../values';
import { layering, winners } from '../../variables';
import { defineInstallerRule, type PlacedFinding, type InstallerRule } from '../installer';
import { placeOfHost, type InstallerInventory } from '../installer-inventory';
import { containerizedExample, rpmExample } from './examples';
import { CONTAINERIZED, CONTROLLERS, hasMarkers, markedFlavour, RPM, WORKERS } from './flavour';

const otherFlavour = defineInstallerRule({
  id: 'inventory/aap-ignored-variable',
  severity: 'warning',
  reason:
    "The RPM and the containerized installer name a node's type, peers, port and protocol differently, and each ignores the other's names.",
  bad: rpmExample('receptor_type=hop'),
  good: rpmExample('node_type=execution'),
  *check(inventory) {
    const own = markedFlavour(inventory);
    if (!own) return;
    const other = own === RPM ? CONTAINERIZED : RPM;
    const installer = own === RPM ? 'RPM' : 'containerized';
    for (const key of ['type', 'peers', 'port', 'protocol'] as const) {
      const meant = own[key];
      const hosts = inventory.hosts(CONTROLLERS, WORKERS).filter((host) => !inventory.variable(host, meant));
      for (const { source, at, name } of inventory.winning(other[key], hosts)) {
        const message = `The ${installer} installer ignores ${quote(name)}. It reads ${quote(meant)}.`;
        yield { source, at, message, fixes: changeTo(at, meant) };
      }
    }
  },
});

function* missingDatabaseHost(inventory: InstallerInventory): Generator<PlacedFinding> {
  const controllers = inventory.hosts(CONTROLLERS);
  const [first] = controllers;
  const isCluster = controllers.length > 1;
  const needsHost = isCluster || inventory.hosts('database').length > 0;
  if (!first || !needsHost || inventory.text(first, 'pg_host') !== '') return;

  const isWritten = inventory.variable(first, 'pg_host') !== undefined;
  const place = isWritten
    ? inventory.placeOfVariable(first, 'pg_host')
    : inventory.placeOfGroup('database', CONTROLLERS);
  // With no password either, the installer's variables are kept somewhere else.
  const areSettingsHere = isWritten || inventory.setsAny('pg_password', 'pg_database', 'admin_password');
  const layout = isCluster ? 'several controllers' : 'a database host';
  yield {
    ...place,
    severity: areSettingsHere ? inventory.severityIfHidden : 'information',
    message: `With ${layout}, "pg_host" must name the database, or the install fails. Set it.`,
  };
}

/** Configuration as code borrows the installer's group names, and sets none of its passwords or databases. */
function severityOfLayout(inventory: InstallerInventory): Severity | undefined {
  const isForInstaller = [...inventory.assignments.keys()].some((name) => /admin_password$|(?:^|_)pg_/.test(name));
  return isForInstaller ? undefined : 'information';
}

function* loopbackNames(inventory: InstallerInventory): Generator<PlacedFinding> {
  for (const { name, source, at } of inventory.hosts(CONTROLLERS, 'automationhub')) {
    if (!isLoopback(name)) continue;
    const message = `The installer refuses ${quote(name)} as a name. Use the machine's real one; "ansible_connection=local" may stay.`;
    yield { source, at, message, severity: severityOfLayout(inventory) };
  }
}

function* hubFaults(inventory: InstallerInventory): Generator<PlacedFinding> {
  for (const hub of inventory.hosts('automationhub')) {
    if (inventory.hosts(CONTROLLERS).includes(hub)) {
      yield {
        ...inventory.placeOfGroup('automationhub'),
        severity: severityOfLayout(inventory),
        message: `The hub cannot share ${quote(hub.name)} with a controller, so the install fails. Give it a host of its own.`,
      };
    }
    if (hub.name.includes('_')) {
      yield {
        ...placeOfHost(hub),
        severity: 'warning',
        message: `With "_" in the hub's name ${quote(hub.name)}, image sync fails. Rename the host.`,
      };
    }
  }
}

function* towerGroups(inventory: InstallerInventory): Generator<PlacedFinding> {
  for (const name of inventory.groupNames) {
    if (name !== 'tower' && !name.startsWith('isolated_group_')) continue;
    yield {
      ...inventory.placeOfGroup(name),
      severity: 'warning',
      message: `The group ${quote(name)} makes the installer take this for an old inventory to migrate. Rename it.`,
    };
  }
}

function* missingGateway(inventory: InstallerInventory): Generator<PlacedFinding> {
  if (inventory.hosts('automationgateway').length > 0) return;
  // The 2.4 installer had no gateway.
  const isAfter24 =
    inventory.hasGroup('automationgateway', 'redis') ||
    inventory.setsAny('gateway_pg_host', 'gateway_admin_password', 'redis_mode');
  yield {
    ...inventory.placeOfGroup('automationgateway', CONTROLLERS),
    severity: isAfter24 ? 'warning' : 'information',
    message: 'From 2.5 the installer needs a host in [automationgateway]. Add one.',
  };
}

function* smallRedisCluster(inventory: InstallerInventory): Generator<PlacedFinding> {
  const [gateway] = inventory.hosts('automationgateway');
  const size = inventory.hosts('redis').length;
  if (!gateway || inventory.text(gateway, 'redis_mode', 'cluster') !== 'cluster' || size >= 6) return;

  const isModeSet = inventory.setsAny('redis_mode');
  const blamesMode = isModeSet && !inventory.hasGroup('redis');
  const place = blamesMode
    ? inventory.placeOfVariable(gateway, 'redis_mode')
    : inventory.placeOfGroup('redis', 'automationgateway');
  yield {
    ...place,
    severity: isModeSet ? undefined : inventory.severityIfHidden,
    message: `A Redis cluster needs 6 hosts, but [redis] has ${size}, so the install fails. Add more, or set "redis_mode=standalone".`,
  };
}

const layout = defineInstallerRule({
  id: 'inventory/aap-layout',
  severity: 'error',
  reason:
    'The installer checks which components share a host, and how many each has: one database, a hub apart from the controllers (RPM), a gateway and six Redis hosts for a cluster (containerized).',
  bad: rpmExample('', '[database]\ndb1\ndb2'),
  good: rpmExample('', '[database]\ndb1'),
  *check(inventory) {
    const databases = inventory.hosts('database').length;
    if (databases > 1 && hasMarkers(inventory)) {
      yield {
        ...inventory.placeOfGroup('database'),
        message: `[database] has ${count(databases, 'host')}, but the installer takes only one. Keep one.`,
      };
    }
    const flavour = markedFlavour(inventory);
    if (flavour === RPM) {
      yield* missingDatabaseHost(inventory);
      yield* loopbackNames(inventory);
      yield* hubFaults(inventory);
      yield* towerGroups(inventory);
    } else if (flavour === CONTAINERIZED) {
      yield* missingGateway(inventory);
      yield* smallRedisCluster(inventory);
    }
  },
});

const componentSettings = (prefix: string): string[] =>
  ['admin_password', 'pg_host', 'pg_password'].map((name) => `${prefix}_${name}`);

/** The variables that the installer demands as soon as a group has a host. */
const REQUIRED_BY_GROUP = new Map([
  [CONTROLLERS, componentSettings('controller')],
  ['automationgateway', componentSettings('gateway')],
  ['automationhub', componentSettings('hub')],
  ['automationeda', componentSettings('eda')],
  ['database', ['postgresql_admin_password']],
]);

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
    const required = [...REQUIRED_BY_GROUP].flatMap(([group, names]) =>
      inventory.hosts(group).length > 0 ? names : [],
    );
    for (const name of required) {
      const local = inventory.assignments.get(name)?.[0];
      if (!local || global.has(name)) continue;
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
  *check(inventory) {
    if (!hasMarkers(inventory)) return;
    for (const assignment of [...inventory.assignments.values()].flat()) {
      const { name, value } = assignment;
      const isPlaceholder = /^<[A-Za-z][^<>]*>$/.test(stringOf(value) ?? '');
      // A placeholder in a connection variable has a finding of its own.
      if (!isPlaceholder || name.startsWith('ansible_')) continue;
      yield {
        ...valuePlace(assignment),
        message: `${quote(name)} still holds a placeholder, which the installer takes literally. Fill it in.`,
      };
    }
  },
});

export const installRules: readonly InstallerRule[] = [otherFlavour, layout, globalSetting, placeholder];
