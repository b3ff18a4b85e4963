import {
  addPair,
  anchor,
  cached,
  changeTo,
  defineRule,
  fix,
  isIpAddress,
  quote,
  type Fix,
  type NodeFacts,
  type Rule,
} from '../../../core';
import { booleanOf, entryOf, get, listOf, numberOf, stringOf, textOf } from '../../../syntax';
import { removes } from '../as-code';
import { ownInstance } from '../instances';
import type { AwxEntry } from '../model';
import { dialled, instances } from './examples';

function isHostName(name: string): boolean {
  if (name === 'localhost' || name.startsWith('127.')) return false;
  const parts = name.replace(/\.$/, '').split('.');
  const fits = parts.length === 1 || (parts.every((part) => part.length <= 63) && (parts.at(-1) ?? '').length >= 2);
  return isIpAddress(name) || (name.length <= 250 && fits && parts.every((part) => /^[a-z\d][a-z\d-]*$/i.test(part)));
}

const badHostname = defineRule<AwxEntry>({
  id: 'awx/bad-hostname',
  severity: 'error',
  reason:
    "An instance's host name is an IP address, or parts of letters, digits and `-` with dots between. AWX takes no `_`, no space and no `localhost`.",
  bad: instances(dialled('exec_1.example.com')),
  good: instances(dialled('exec-1.example.com')),
  *check(entry, project) {
    if (entry.subject !== 'instance' || removes(entry)) return;
    const name = get(entry.options, 'hostname');
    if (name?.type !== 'string' || isHostName(name.value.trim())) return;
    // An entry that only adjusts may be for a node that an installer registered under any name.
    if (!ownInstance(entry, project).declared) return;
    const repair = name.value.replace(/[_\s]+/g, '-');
    yield {
      at: anchor(name),
      message: `AWX refuses the host name ${quote(name.value)}. Use letters, digits, dashes and dots, and not localhost.`,
      fixes: isHostName(repair) && textOf(name.node) === name.value ? changeTo(anchor(name), repair) : [],
    };
  },
});

const flagWithoutPort = defineRule<AwxEntry>({
  id: 'awx/control-peering-without-port',
  severity: 'error',
  reason:
    'The control nodes can dial only an instance that listens. Without `listener_port` the first run passes and the flag is lost; the next run fails.',
  bad: instances('hostname: exec1\nnode_type: execution\npeers_from_control_nodes: true'),
  good: instances(dialled('exec1')),
  *check(entry, project) {
    const flag = entryOf(entry.options, 'peers_from_control_nodes');
    if (!flag || !booleanOf(flag.value) || removes(entry)) return;
    const instance = ownInstance(entry, project);
    if (!instance.declared || instance.mayGetDefaults || instance.option('listener_port')) return;
    yield {
      at: anchor(flag.key),
      message:
        '"peers_from_control_nodes" needs a "listener_port", or AWX drops the flag, and the node never joins. Add the port.',
      fixes: fix(
        'Add "listener_port"',
        false,
        addPair(entry.source.text, entry.options.node, 'listener_port', '27199'),
      ),
    };
  },
});

const ingressesAmong = cached((nodes: readonly NodeFacts[]) => nodes.filter(({ kind }) => kind.runsInCluster));

const badPeer = defineRule<AwxEntry>({
  id: 'awx/bad-peer',
  severity: 'error',
  reason:
    'A peer is a bare address, with no port and no scheme. For a mesh ingress it is the `external_hostname`: its name is an address too, but only inside the cluster, which is a warning.',
  bad: instances(dialled('hop1'), 'hostname: exec1\npeers: ["hop1:27199"]'),
  good: instances(dialled('hop1'), 'hostname: exec1\npeers: [hop1]'),
  *check({ options }, project) {
    for (const peer of listOf(get(options, 'peers'))) {
      const text = stringOf(peer) ?? '';
      const bare = isIpAddress(text) ? text : text.replace(/^\w+:\/\/|[:/].*/g, '');
      const rewrite = (to: string): Fix[] => (textOf(peer.node) === text ? changeTo(anchor(peer), to) : []);
      const ingress = ingressesAmong(project.all('nodes')).find(({ id }) => id.value === text);
      const [externalHost] = ingress?.addresses ?? [];
      if (bare !== text) {
        yield {
          at: anchor(peer),
          message: `AWX looks a peer up by its bare address, and will not find ${quote(text)}. Write ${quote(bare)}.`,
          fixes: rewrite(bare),
        };
      } else if (ingress) {
        const advice = externalHost
          ? `Use its external host name, ${quote(externalHost)}.`
          : 'Use its external host name.';
        yield {
          at: anchor(peer),
          severity: 'warning',
          message: `${quote(text)} is the mesh ingress's address inside the cluster, which this node cannot reach. ${advice}`,
          related: [{ source: ingress.source, at: ingress.at, message: 'The mesh ingress' }],
          fixes: externalHost ? rewrite(externalHost) : [],
        };
      }
    }
  },
});

const conflictingEntries = defineRule<AwxEntry>({
  id: 'awx/conflicting-entries',
  severity: 'error',
  reason:
    "An instance's type and listener port cannot change once they are set, so two entries for one host must agree.",
  bad: instances(dialled('hop1'), 'hostname: hop1\nlistener_port: 27200'),
  good: instances(dialled('hop1'), 'hostname: hop1\nenabled: true'),
  *check(entry, project) {
    if (entry.subject !== 'instance' || removes(entry)) return;
    for (const name of ['node_type', 'listener_port']) {
      const valueOf = ({ options }: AwxEntry): string | number | undefined =>
        stringOf(get(options, name)) ?? numberOf(get(options, name));
      const first = ownInstance(entry, project).entries.find((each) => valueOf(each) !== undefined);
      const own = get(entry.options, name);
      const other = get(first?.options, name);
      if (!first || !own || !other || valueOf(entry) === undefined || valueOf(entry) === valueOf(first)) continue;
      yield {
        at: anchor(own),
        message: `Another entry gives this instance the ${quote(name)} ${valueOf(first) ?? ''}, and AWX refuses to change it to ${valueOf(entry) ?? ''}. Choose one.`,
        related: [{ source: first.source, at: anchor(other), message: 'The other entry' }],
      };
    }
  },
});

export const instanceRules: readonly Rule<AwxEntry>[] = [badHostname, flagWithoutPort, badPeer, conflictingEntries];
