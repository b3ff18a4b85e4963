import { causing, defineRule, fix, isIpAddress, looksOctal, octal, quote, type Rule } from '../../../core';
import { textOf } from '../../../syntax';
import { amount, text, type Entry, type Setting } from '../entry';
import { entriesNamed, type ReceptorConfig } from '../model';
import { dropsEntry, refusalOf } from '../effects';

const SERVICES = ['control-service', 'command-service', 'tcp-client', 'udp-client', 'unix-socket-client', 'ip-router'];
const BUILT_IN = ['ping', 'unreach'];

const serviceOf = (entry: Entry): Setting<string> =>
  text(entry, entry.name === 'ip-router' ? 'networkname' : 'service');

const badServiceName = defineRule<ReceptorConfig>({
  id: 'receptor/bad-service-name',
  severity: 'error',
  reason:
    "A service's name has at most 8 bytes, and is used once on a node. `ping` and `unreach` are taken, and a `control-service` with no name is `control`.",
  bad: '- local-only:\n- control-service:\n    service: monitoring\n',
  good: '- local-only:\n- control-service:\n    service: monitor\n',
  *check(config) {
    const entries = entriesNamed(config, ...SERVICES);
    for (const entry of entries) {
      const { value: name, at } = serviceOf(entry);
      if (!name) continue;
      const effect = entry.name === 'command-service' ? dropsEntry(entry) : refusalOf(config, entry);
      const first = entries.find((each) => serviceOf(each).value === name);
      if (Buffer.byteLength(name) > 8) {
        yield {
          at,
          ...causing(
            effect,
            (outcome) => `The service name ${quote(name)} is over 8 bytes long, so ${outcome}. Shorten it.`,
          ),
        };
      } else if (BUILT_IN.includes(name)) {
        yield {
          at,
          ...causing(
            effect,
            (outcome) => `Receptor keeps the service name ${quote(name)} for itself, so ${outcome}. Choose another.`,
          ),
        };
      } else if (first && first !== entry) {
        const related = [{ source: config.source, at: serviceOf(first).at, message: 'Taken here' }];
        yield {
          at,
          ...causing(
            effect,
            (outcome) => `Another service is already named ${quote(name)}, so ${outcome}. Give each its own "service".`,
          ),
          related,
        };
      }
    }
  },
});

const unreachableControlService = defineRule<ReceptorConfig>({
  id: 'receptor/unreachable-control-service',
  severity: 'error',
  reason: 'A `control-service` with an empty `service`, no `filename` and no `tcplisten` has nothing to listen on.',
  bad: '- local-only:\n- control-service:\n    service: ""\n',
  good: '- local-only:\n- control-service:\n    service: ""\n    filename: /run/receptor.sock\n',
  *check(config) {
    for (const entry of entriesNamed(config, 'control-service')) {
      const listensNowhere = ['service', 'filename', 'tcplisten'].every((field) => text(entry, field).value === '');
      if (!listensNowhere) continue;
      yield {
        at: text(entry, 'service').at,
        ...causing(
          refusalOf(config, entry),
          (outcome) =>
            `This control service has no "service", "filename" or "tcplisten" to listen on, so ${outcome}. Give it one.`,
        ),
      };
    }
  },
});

const badSocketFile = defineRule<ReceptorConfig>({
  id: 'receptor/bad-socket-file',
  severity: 'error',
  reason: "A Unix socket's path has at most 107 bytes, and only one entry can create it.",
  bad: '- local-only:\n- control-service: { filename: /run/r.sock }\n- control-service: { service: admin, filename: /run/r.sock }\n',
  good: '- local-only:\n- control-service: { filename: /run/r.sock }\n- control-service: { service: admin, filename: /run/a.sock }\n',
  *check(config) {
    const entries = entriesNamed(config, 'control-service', 'unix-socket-server');
    for (const entry of entries) {
      const { value: path, at } = text(entry, 'filename');
      const first = entries.find((each) => text(each, 'filename').value === path);
      if (!path) continue;
      if (Buffer.byteLength(path) > 107) {
        yield {
          at,
          ...causing(
            refusalOf(config, entry),
            (outcome) => `This socket's path is over 107 bytes long, so ${outcome}. Shorten it.`,
          ),
        };
      } else if (first && first !== entry) {
        const related = [{ source: config.source, at: text(first, 'filename').at, message: 'Created here' }];
        yield {
          at,
          ...causing(
            refusalOf(config, entry),
            (outcome) => `Another entry already creates ${quote(path)}, so ${outcome}. Choose another path.`,
          ),
          related,
        };
      }
    }
  },
});

const decimalMode = defineRule<ReceptorConfig>({
  id: 'receptor/decimal-mode',
  severity: 'warning',
  reason:
    'A mode is octal only with a leading zero, in quotes or not. `660` gives mode 0224, and AWX cannot open the socket.',
  bad: '- local-only:\n- control-service:\n    filename: /run/receptor.sock\n    permissions: 660\n',
  good: '- local-only:\n- control-service:\n    filename: /run/receptor.sock\n    permissions: 0660\n',
  *check(config) {
    for (const entry of entriesNamed(config, 'control-service', 'unix-socket-server')) {
      const { value: mode, at, node } = amount(entry, 'permissions');
      if (mode === undefined || textOf(node) !== String(mode) || !looksOctal(mode)) continue;
      yield {
        at,
        message: `Without a leading zero ${mode} is decimal, so the socket gets mode ${octal(mode & 0o777)}. Write 0${mode}.`,
        fixes: fix(`Change to 0${mode}`, true, { at, text: config.yaml.json ? `"0${mode}"` : `0${mode}` }),
      };
    }
  },
});

const isCidr = (network: string): boolean => {
  const [, address = '', bits] = /^(.*)\/(\d{1,3})$/.exec(network) ?? [];
  return isIpAddress(address) && Number(bits) <= (address.includes(':') ? 128 : 32);
};

const isIpv4Slash30 = (network: string): boolean => isCidr(network) && /^[\d.]+\/30$/.test(network);

const badNetwork = defineRule<ReceptorConfig>({
  id: 'receptor/bad-router-network',
  severity: 'error',
  reason:
    "An `ip-router`'s `localnet` is an IPv4 network of size /30, and its `routes` are networks in CIDR form with commas between.",
  bad: '- local-only:\n- ip-router:\n    networkname: lab\n    localnet: 10.9.0.0/24\n',
  good: '- local-only:\n- ip-router:\n    networkname: lab\n    localnet: 10.9.0.0/30\n',
  *check(config) {
    for (const entry of entriesNamed(config, 'ip-router')) {
      const local = text(entry, 'localnet');
      const routes = text(entry, 'routes');
      const network = local.value;
      if (network !== undefined && !isIpv4Slash30(network)) {
        yield {
          at: local.at,
          ...causing(
            refusalOf(config, entry),
            (outcome) => `"localnet" must be a /30 network, not ${quote(network)}, or ${outcome}.`,
          ),
        };
      }
      const bad = routes.value ? routes.value.split(',').find((route) => !isCidr(route)) : undefined;
      if (bad === undefined) continue;
      yield {
        at: routes.at,
        ...causing(
          refusalOf(config, entry),
          (outcome) => `${quote(bad)} is not a network in CIDR form, so ${outcome}. Put only commas between networks.`,
        ),
      };
    }
  },
});

export const serviceRules: readonly Rule<ReceptorConfig>[] = [
  badServiceName,
  unreachableControlService,
  badSocketFile,
  decimalMode,
  badNetwork,
];
