import {
  BREAKS_WORK,
  changeTo,
  defineRule,
  fix,
  insert,
  NO_EFFECT,
  quote,
  series,
  type Finding,
  type Fix,
  type Rule,
} from '../../../core';
import { textOf } from '../../../syntax';
import { addEntry, setField, setUnlessTaken } from '../edits';
import { flag, text, type Entry } from '../entry';
import { entriesNamed, type ReceptorConfig } from '../model';
import { controlNodeWorkType, localRunners, podLaunchers, workTypesNamed } from '../roles';
import { LISTENERS, PEERS, WORK } from '../table';

const SOCKET = '/var/run/receptor/receptor.sock';
const LISTENER = '- tcp-listener:\n    port: 27199\n';
const CONTROL = `- control-service:\n    filename: ${SOCKET}\n`;
const runner = (worktype: string, extra = '\n    allowruntimeparams: true'): string =>
  `- work-command:\n    worktype: ${worktype}\n    command: ansible-runner\n    params: worker${extra}\n`;

function renameOnlyService(config: ReceptorConfig, [service, ...others]: readonly Entry[]): Fix[] {
  if (!service || others.length > 0) return [];
  return fix('Rename the service to "control"', false, setField(config, service, 'service', 'control'));
}

const noControlService = defineRule<ReceptorConfig>({
  id: 'receptor/no-control-service',
  severity: 'error',
  effect: BREAKS_WORK,
  reason:
    'Other nodes send work only to the service named `control`, so an execution node without one gets no jobs. Any other node without a control service still relays, but AWX never sees it: that is information.',
  bad: LISTENER + runner('ansible-runner'),
  good: LISTENER + CONTROL + runner('ansible-runner'),
  *check(config) {
    const services = entriesNamed(config, 'control-service');
    const names = services.map((entry) => text(entry, 'service').value);
    const [link] = entriesNamed(config, ...LISTENERS, ...PEERS);
    const isFaulty = names.some((name) => name === undefined || Buffer.byteLength(name) > 8);
    if (!config.complete || isFaulty || names.includes('control')) return;
    const [worker] = workTypesNamed(config, 'ansible-runner');
    const added = fix('Add a control service', false, addEntry(config, 'control-service', { service: 'control' }));
    if (worker && (link || services.length === 0)) {
      yield {
        at: text(worker, 'worktype').at,
        message:
          'This node has no control-service named "control", which is where AWX sends work, so no job can reach it. Add one.',
        related: services.map((entry) => ({
          source: config.source,
          at: text(entry, 'service').at,
          message: 'Has another name',
        })),
        fixes: [...renameOnlyService(config, services), ...added],
      };
    } else if (link && services.length === 0 && !controlNodeWorkType(config)) {
      const what = entriesNamed(config, ...WORK).length > 0 ? 'no work can reach it' : 'it never announces itself';
      const message = `This node has no control-service, so ${what}, and AWX will not see it. It still relays.`;
      yield {
        at: entriesNamed(config, 'node')[0]?.at ?? link.at,
        severity: 'information',
        effect: NO_EFFECT,
        message,
        fixes: added,
      };
    }
  },
});

const refusesAwxWork = defineRule<ReceptorConfig>({
  id: 'receptor/refuses-awx-work',
  severity: 'warning',
  effect: BREAKS_WORK,
  concern: 'work-arguments',
  reason:
    'AWX adds arguments to each job, and sends a whole pod for a container group. Its work types need the `allowruntime…` fields that permit this, and must run `ansible-runner worker`.',
  bad: LISTENER + CONTROL + runner('ansible-runner', ''),
  good: LISTENER + CONTROL + runner('ansible-runner'),
  *check(config) {
    const runners = [...workTypesNamed(config, 'ansible-runner'), ...localRunners(config)].filter(
      ({ name }) => name === 'work-command',
    );
    const launchers = podLaunchers(config).filter(({ name }) => name === 'work-kubernetes');
    for (const entry of runners) {
      yield* missingPermissions(config, entry, ['allowruntimeparams']);
      yield* missingWorkerArgument(config, entry);
    }
    for (const entry of launchers) {
      yield* missingPermissions(config, entry, ['allowruntimeauth', 'allowruntimepod', 'allowruntimeparams']);
    }
  },
});

function* missingPermissions(config: ReceptorConfig, entry: Entry, needed: readonly string[]): Generator<Finding> {
  const off = needed.filter((field) => flag(entry, field).value === false);
  const [first] = off;
  if (first === undefined) return;
  const { value: type = '', at } = text(entry, 'worktype');
  const advice = off.length > 1 ? 'Set them to true.' : 'Set it to true.';
  yield {
    at: flag(entry, first).key ?? at,
    message: `Without ${series(off.map(quote), 'and')}, the work type ${quote(type)} refuses what AWX sends with each job. ${advice}`,
    fixes: fix('Allow what AWX sends', false, ...off.map((field) => setField(config, entry, field, 'true'))),
  };
}

function* missingWorkerArgument(config: ReceptorConfig, entry: Entry): Generator<Finding> {
  const runsAnsibleRunner = /^(?:\S*\/)?ansible-runner$/.test(text(entry, 'command').value ?? '');
  const params = text(entry, 'params');
  if (!runsAnsibleRunner || params.value === undefined || /\bworker\b/.test(params.value)) return;
  yield {
    at: params.at,
    message: 'AWX streams its jobs to "ansible-runner worker", so each one fails here. Set "params" to "worker".',
    fixes: fix('Set "params" to "worker"', false, setField(config, entry, 'params', 'worker')),
  };
}

const isolatedExecutionNode = defineRule<ReceptorConfig>({
  id: 'receptor/local-only-worker',
  severity: 'information',
  reason:
    '`local-only` keeps receptor running, but links it to nothing. An execution node needs a listener or a peer for AWX to reach it.',
  bad: `- local-only:\n${CONTROL}${runner('ansible-runner')}`,
  good: LISTENER + CONTROL + runner('ansible-runner'),
  *check(config) {
    const [localOnly] = entriesNamed(config, 'local-only');
    if (!config.complete || !localOnly) return;
    const isLinked = entriesNamed(config, ...LISTENERS, ...PEERS).length > 0;
    const isExecutionNode = !controlNodeWorkType(config) && workTypesNamed(config, 'ansible-runner').length > 0;
    if (isLinked || !isExecutionNode) return;
    yield {
      at: localOnly.at,
      message:
        'With only "local-only", this execution node joins no mesh, so AWX cannot send it jobs. Add a listener or a peer.',
    };
  },
});

const unreadableByAwx = defineRule<ReceptorConfig>({
  id: 'receptor/unreadable-by-awx',
  severity: 'warning',
  effect: BREAKS_WORK,
  reason:
    "AWX parses its control node's file itself, more strictly than receptor. It needs the list format, `filename` in lower case in the first `control-service`, and no bare entry such as `- local-only` above that one or the first `tls-client`.",
  bad: `- local-only\n${CONTROL}${runner('local')}`,
  good: `- local-only:\n${CONTROL}${runner('local')}`,
  check: (config) => (config.complete ? faultsForAwx(config) : []),
});

const UNREACHABLE = 'so AWX cannot reach receptor on this control node';

function* faultsForAwx(config: ReceptorConfig): Generator<Finding> {
  const workType = controlNodeWorkType(config);
  if (!workType) return;
  if (config.layout === 'mapping') {
    yield {
      at: text(workType, 'worktype').at,
      message: `AWX reads only the list format, ${UNREACHABLE}. Use the list format.`,
    };
    return;
  }
  yield* bareEntries(config);
  yield* missingSocket(config, workType);
}

function* bareEntries(config: ReceptorConfig): Generator<Finding> {
  const { entries } = config;
  // AWX stops reading once it has found the first of each.
  const lastRead = Math.max(
    ...['control-service', 'tls-client'].map((name) => entries.findIndex((entry) => entry.name === name)),
  );
  for (const { item, name, at } of entries.slice(0, Math.max(lastRead, 0))) {
    if (item?.kind !== 'scalar') continue;
    const fixes = fix('Add the colon', true, config.yaml.json ? undefined : insert(at.end, ':'));
    yield {
      at,
      message: `AWX fails on an entry that is a bare name, ${UNREACHABLE}. Write "- ${name}:" with a colon.`,
      fixes,
    };
  }
}

function* missingSocket(config: ReceptorConfig, workType: Entry): Generator<Finding> {
  const [service] = entriesNamed(config, 'control-service');
  const socket = service && text(service, 'filename');
  if (!service || socket?.value === '') {
    yield {
      at: service?.at ?? text(workType, 'worktype').at,
      message: `AWX looks for a "filename" in the first control-service and finds none, ${UNREACHABLE}. Add the socket's path.`,
      fixes: fix(
        'Add the socket',
        false,
        service
          ? setUnlessTaken(config, service, 'filename', SOCKET)
          : addEntry(config, 'control-service', { filename: SOCKET }),
      ),
    };
  } else if (socket?.key && textOf(socket.key) !== 'filename') {
    yield {
      at: socket.key,
      message: `AWX looks for "filename" in lower case, ${UNREACHABLE}.`,
      fixes: changeTo(socket.key, 'filename', true),
    };
  }
}

export const awxRules: readonly Rule<ReceptorConfig>[] = [
  noControlService,
  refusesAwxWork,
  isolatedExecutionNode,
  unreadableByAwx,
];
