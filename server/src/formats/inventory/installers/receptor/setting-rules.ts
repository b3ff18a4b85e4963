import {
  addPair,
  anchor,
  changeTo,
  fix,
  quote,
  series,
  splitHostPort,
  splitUrl,
  typeName,
  type RuleInfo,
} from '../../../../core';
import { entriesOf, get, listOf, stringOf, type Value } from '../../../../syntax';
import type { Host } from '../../build';
import type { Assignment } from '../../model';
import { isFalsy } from '../../read-yaml';
import { setTo, truthOf, valuePlace } from '../../values';
import { protocolOf } from '../facts';
import type { PlacedFinding, InstallerRule } from '../installer';
import { scalarText, type InstallerInventory } from '../installer-inventory';
import { addressOf, BUNDLE_HOST, nodeHosts } from './nodes';
import { falseString } from '../../rules/values';

interface NodeRule extends RuleInfo {
  judge(inventory: InstallerInventory, host: Host): Iterable<PlacedFinding>;
}

export const bundle = (variables: string, host = 'exec1.example.com'): string =>
  `#- exec1.example.com_install_bundle/inventory.yml\nall:\n  hosts:\n    remote-execution:\n      ansible_host: ${host}\n#- exec1.example.com_install_bundle/group_vars/all.yml\n${variables}\n`;

const noBackend: NodeRule = {
  id: 'inventory/receptor-no-backend',
  severity: 'error',
  reason:
    'With no listener and no peers the playbook succeeds, but receptor exits at once. AWX makes such a bundle for an instance that has neither a listener port nor a peer.',
  bad: bundle('receptor_listener: false'),
  good: bundle('receptor_listener: true'),
  *judge(inventory, host) {
    const [listener, peers] = [
      inventory.variable(host, 'receptor_listener'),
      inventory.variable(host, 'receptor_peers'),
    ];
    // Text is true to the versions that bundles pin, and has a finding of its own.
    if (!listener || listener.value.type === 'string' || truthOf(listener.value) !== false) return;
    if (inventory.flag(host, 'receptor_local_only') !== false || (peers && !isFalsy(peers.value))) return;
    const isBundle = host.name === BUNDLE_HOST;
    yield {
      ...valuePlace(listener),
      severity: inventory.severityIfHidden,
      message: `"receptor_listener" is off and ${isBundle ? 'this node' : quote(host.name)} has no "receptor_peers", so receptor exits at once and jobs stay pending. ${isBundle ? 'In AWX give the instance a listener port and "Peers from control nodes", or a peer, and download the bundle again. Editing this file does not make AWX dial.' : 'Turn it on, or add a peer.'}`,
      fixes: isBundle ? [] : setTo(listener, listener.line ? 'True' : 'true'),
    };
  },
};

function peerFault({ source, line }: Assignment, peer: Value, hasTls: boolean): PlacedFinding | undefined {
  const say = (at: Value | undefined, message: string, fixes: PlacedFinding['fixes'] = []): PlacedFinding => ({
    source,
    at: anchor(at ?? peer),
    message,
    fixes: line ? [] : fixes,
  });
  const neverConnects = (finding: PlacedFinding): PlacedFinding => ({
    ...finding,
    effect: { kind: 'breaks-link', subject: peer.node },
  });
  if (peer.type === 'unknown') return undefined;
  if (peer.type !== 'map')
    return say(
      peer,
      `A peer is a mapping with "address" and "protocol", but this is ${typeName(peer)}, so the playbook fails.`,
    );
  const [written, place, address] = [get(peer, 'protocol'), get(peer, 'address') ?? get(peer, 'host'), addressOf(peer)];
  const protocol = scalarText(written);
  const url = splitUrl(address ?? '');
  if (!written) {
    const likely = url?.scheme.startsWith('ws') ? 'ws' : 'tcp';
    return say(
      peer,
      'This peer has no "protocol", and there is no default, so the playbook fails. Add it.',
      fix(`Add "protocol: ${likely}"`, false, addPair(source.text, peer.node, 'protocol', likely)),
    );
  }
  if (!place) return say(peer, 'This peer has no "address", so the playbook fails. Add it.');
  if (!get(peer, 'address') && !get(peer, 'port'))
    return say(
      place,
      'A peer with "host" needs "port" too, or the playbook fails. Add it.',
      fix('Add "port: 27199"', false, addPair(source.text, peer.node, 'port', '27199')),
    );
  if (protocol !== undefined && !protocolOf(protocol))
    return say(
      written,
      `"protocol" must be "tcp", "udp" or "ws", not ${quote(protocol)}, or receptor will not start.${protocol === 'wss' ? ' For TLS use "ws" with a wss:// address.' : ''}`,
      protocol === 'wss' ? changeTo(anchor(written), 'ws') : [],
    );
  if (protocol === 'udp' && hasTls)
    return say(
      written,
      'With "receptor_tls" the role gives this peer "tls", which UDP refuses, so receptor will not start. Use "tcp".',
      changeTo(anchor(written), 'tcp'),
    );
  if (address === undefined || protocol === undefined) return undefined;
  if (protocol === 'ws')
    return url
      ? undefined
      : neverConnects(say(place, 'A "ws" peer needs a ws:// or wss:// address, or it never connects.'));
  const split = url ? 'scheme' : splitHostPort(address);
  if (typeof split === 'object') return undefined;
  const problem = {
    scheme: 'a scheme',
    'no-port': 'no port',
    'too-many-colons': 'two ports, or an IPv6 address without brackets',
  }[split];
  return neverConnects(
    say(
      place,
      `The role writes the address ${quote(address.replace(/\/\/.*@/, '//'))}, which has ${problem}, so this peer never connects. Give a host, and its port once.`,
    ),
  );
}

const badPeer: NodeRule = {
  id: 'inventory/receptor-peer',
  severity: 'error',
  reason:
    'Each of `receptor_peers` is a mapping with its own `protocol`, and with the port given once: in `address`, or in `port`.',
  bad: bundle('receptor_peers:\n  - address: hop1.example.com:27199'),
  good: bundle('receptor_peers:\n  - address: hop1.example.com:27199\n    protocol: tcp'),
  *judge(inventory, host) {
    const peers = inventory.variable(host, 'receptor_peers');
    if (!peers || peers.value.type === 'unknown' || isFalsy(peers.value)) return;
    if (peers.value.type !== 'list')
      yield {
        ...valuePlace(peers),
        message: `"receptor_peers" must be a list of mappings, but is ${typeName(peers.value)}, so the playbook fails.`,
      };
    yield* listOf(peers.value).flatMap(
      (peer) => peerFault(peers, peer, inventory.flag(host, 'receptor_tls') === true) ?? [],
    );
  },
};

export const UPLOADS: readonly string[] = ['custom_tls_certfile', 'custom_tls_keyfile', 'custom_ca_certfile'];
const SWITCHES = ['listener', 'local_only', 'tls', 'sign', 'verify'].map((name) => `receptor_${name}`);

function* workFaults(inventory: InstallerInventory, host: Host): Generator<PlacedFinding> {
  for (const name of ['receptor_work_commands', 'receptor_kubernetes_commands']) {
    const commands = inventory.variable(host, name);
    if (!commands || commands.value.type === 'unknown') continue;
    const { source, at, value } = commands;
    if (value.type !== 'map')
      yield {
        source,
        at,
        message: `${quote(name)} must map each work type to its settings, but is ${typeName(value)}, so the playbook fails.`,
      };
    const signed = entriesOf(value)
      .map((entry) => get(entry.value, 'verifysignature'))
      .find(truthOf);
    const verify = inventory.variable(host, 'receptor_verify');
    if (signed && inventory.flag(host, 'receptor_verify') === false && verify?.value.type !== 'string') {
      yield {
        ...(verify ? valuePlace(verify) : { source, at: anchor(signed), severity: inventory.severityIfHidden }),
        message:
          'A work type has "verifysignature", but "receptor_verify" is off, so receptor has no key for it and will not start. Set "receptor_verify: true".',
        fixes: verify ? setTo(verify, verify.line ? 'True' : 'true') : [],
      };
    }
  }
}

const badSetting: NodeRule = {
  id: 'inventory/receptor-setting',
  severity: 'error',
  reason:
    'Some variables of `ansible.receptor` need others: `verifysignature` needs `receptor_verify`, the three TLS files go together, and UDP takes no TLS. The text `"false"` counts as true up to 2.0.5, which bundles pin: that is a warning.',
  bad: bundle('receptor_tls: true\nreceptor_protocol: udp'),
  good: bundle('receptor_tls: true\nreceptor_protocol: tcp'),
  *judge(inventory, host) {
    yield* workFaults(inventory, host);
    const hasTls = inventory.flag(host, 'receptor_tls') === true;
    const listens =
      inventory.flag(host, 'receptor_listener', true) === true && inventory.flag(host, 'receptor_local_only') === false;
    if (hasTls && listens && inventory.text(host, 'receptor_protocol') === 'udp')
      yield {
        ...inventory.placeOfVariable(host, 'receptor_protocol'),
        message:
          'With "receptor_tls" the role gives the listener "tls", which UDP refuses, so receptor will not start. Use "tcp".',
      };
    const missing = UPLOADS.filter((name) => !inventory.variable(host, name));
    if (hasTls && missing.length > 0 && UPLOADS.slice(0, 2).some((name) => inventory.variable(host, name)?.value.node))
      yield {
        ...inventory.placeOfVariable(host, ...UPLOADS),
        severity: inventory.severityIfHidden,
        message: `The three TLS files go together, so without ${series(missing.map(quote), 'and')} the playbook fails.`,
      };
    if (
      inventory.text(host, 'receptor_install_method') === 'local' &&
      inventory.text(host, 'receptor_local_bin_file') === ''
    )
      yield {
        ...inventory.placeOfVariable(host, 'receptor_install_method'),
        severity: inventory.severityIfHidden,
        message: 'The method "local" needs "receptor_local_bin_file", or the playbook fails.',
      };
    const level = inventory.text(host, 'receptor_log_level', 'info');
    if (level && !/^(?:error|warning|info|debug)$/i.test(level))
      yield {
        ...inventory.placeOfVariable(host, 'receptor_log_level'),
        message: `The log level must be "error", "warning", "info" or "debug", not ${quote(level)}, or receptor will not start.`,
      };
    for (const assignment of SWITCHES.flatMap((name) => inventory.variable(host, name) ?? [])) {
      if (!stringOf(assignment.value) || truthOf(assignment.value) !== false) continue;
      const { at, source } = valuePlace(assignment);
      const word = assignment.line ? 'False' : 'false';
      yield {
        at,
        source,
        severity: 'warning',
        replaces: [falseString],
        message: `${quote(assignment.name)} is text here, which ansible.receptor up to 2.0.5 takes for true. Write ${word}, with no quotes.`,
        fixes: fix(`Change to ${word}`, false, { at, text: word }),
      };
    }
  },
};

const NODE_RULES = [noBackend, badPeer, badSetting];

/** With an error the playbook fails or receptor exits, unless the finding gives another effect. */
function withEffect(finding: PlacedFinding, { at }: Host): PlacedFinding {
  if (finding.effect || finding.severity === 'warning') return finding;
  const isProven = finding.severity === undefined;
  return { ...finding, effect: { kind: isProven ? 'stops-node' : 'unknown', subject: at } };
}

export const settingRules: readonly InstallerRule[] = NODE_RULES.map((rule) => ({
  ...rule,
  check: (inventory) =>
    nodeHosts(inventory).flatMap((host) =>
      [...rule.judge(inventory, host)].map((finding) => withEffect(finding, host)),
    ),
}));
