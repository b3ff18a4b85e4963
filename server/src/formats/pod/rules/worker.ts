import {
  anchor,
  changeTo,
  defineRule,
  fix,
  itemSpan,
  quote,
  removePair,
  type Finding,
  type Rule,
  type Source,
} from '../../../core';
import { booleanOf, entryOf, get, listOf, numberOf, slice, stringOf, textOf, type Value } from '../../../syntax';
import { STANDARD_ARGS, WORKER } from '../effective';
import { allContainers, isWorker, REJECTED, type PodSpec } from '../spec';
import { withSpec, withWorker } from './examples';
import { invalidName } from './names';

const nameOf = (container: Value | undefined): string | undefined => stringOf(get(container, 'name'));
const SIDECAR = '- name: proxy\n    image: registry.example.com/proxy:2';

const noWorker = defineRule<PodSpec>({
  id: 'pod/no-worker',
  severity: 'error',
  concern: 'pod-worker',
  reason:
    "A list of containers replaces AWX's default one whole. Receptor sends the job to the container named `worker`, and fails if there is none.",
  bad: withSpec('containers:\n  - name: awx-ee'),
  good: withSpec('containers:\n  - name: worker'),
  *check({ pod, containers }) {
    const list = entryOf(get(pod, 'spec'), 'containers');
    if (list?.value.type === 'list' && containers.length === 0) {
      yield {
        at: anchor(list.key),
        message: `"containers" is empty, so ${REJECTED}. Remove it to get AWX's default, or add one named "worker".`,
      };
    }
    const names = containers.map(nameOf);
    const first = get(containers[0], 'name');
    if (!first || names.some((name) => !name || name === WORKER)) return;
    yield {
      at: anchor(first),
      message: `No container is named "worker", so ${REJECTED}. Give the first one that name.`,
      fixes: changeTo(anchor(first), WORKER, containers.length === 1),
      replaces: [invalidName],
    };
  },
});

const workerNotFirst = defineRule<PodSpec>({
  id: 'pod/worker-not-first',
  severity: 'error',
  concern: 'pod-worker',
  reason:
    "AWX gives the job's image and arguments to the first container, whatever its name. Receptor sends the job to the one named `worker`. They must be the same.",
  bad: withSpec(`containers:\n  ${SIDECAR}\n  - name: worker`),
  good: withSpec(`containers:\n  - name: worker\n  ${SIDECAR}`),
  *check({ source: { text }, pod, containers }) {
    const [first] = containers;
    const worker = containers.find(isWorker);
    const name = nameOf(first);
    if (!first?.node || !worker?.node || worker === first || !name) return;
    const list = get(pod, 'spec', 'containers')?.node;
    const top = itemSpan(text, first.node);
    const own = itemSpan(text, worker.node);
    const isInList = list?.kind === 'sequence' && list.items.includes(first.node) && list.items.includes(worker.node);
    yield {
      at: anchor(get(worker, 'name') ?? worker),
      message: `"worker" is not the first container, so AWX gives the job's image and arguments to ${quote(name)}, and jobs fail. Move "worker" to the top.`,
      fixes: isInList
        ? fix('Put "worker" first', false, { at: top, text: slice(text, own) }, { at: own, text: slice(text, top) })
        : [],
    };
  },
});

const replacedValue = defineRule<PodSpec>({
  id: 'pod/replaced-value',
  severity: 'warning',
  reason:
    "AWX always sets the worker's `args`, and receptor always sets `restartPolicy: Never`, so other values never take effect. The older `serviceAccount` loses to the `serviceAccountName` of AWX's default pod.",
  bad: withSpec('restartPolicy: OnFailure'),
  good: withSpec('restartPolicy: Never'),
  *check({ source, override }) {
    const spec = get(override, 'spec');
    yield* replacedArgs(source, spec);
    yield* replacedRestartPolicy(source, spec);
    yield* replacedServiceAccount(spec);
  },
});

/** Nothing where a template hides one of them. */
function wordsOfArgs(args: Value): readonly string[] | undefined {
  if (args.type === 'string') return args.value.split(/\s+/);
  const words = listOf(args).map((arg) => (arg.type === 'unknown' ? undefined : textOf(arg.node)));
  return words.every((word) => word !== undefined) ? words : undefined;
}

function* replacedArgs(source: Source, spec: Value | undefined): Generator<Finding> {
  const [first] = listOf(get(spec, 'containers'));
  const args = entryOf(first, 'args');
  if (!args || !isWorker(first)) return;
  const line = wordsOfArgs(args.value)?.join(' ').replace('--private-data-dir /', '--private-data-dir=/');
  if (line === undefined || STANDARD_ARGS.join(' ').startsWith(line)) return;
  yield {
    at: anchor(args.key),
    message: `AWX replaces the worker's "args" with its own, so these never take effect. Use an init container, or the image's entrypoint.`,
    fixes: fix('Remove "args"', false, removePair(source, first?.node, args.key.node)),
  };
}

function* replacedRestartPolicy(source: Source, spec: Value | undefined): Generator<Finding> {
  const policy = entryOf(spec, 'restartPolicy');
  if (policy?.value.type !== 'string' || ['', 'never'].includes(policy.value.value.toLowerCase())) return;
  yield {
    at: anchor(policy.value),
    message: `Receptor always sets "restartPolicy" to Never, so ${quote(policy.value.value)} never takes effect. Remove it.`,
    fixes: fix('Remove "restartPolicy"', true, removePair(source, spec?.node, policy.key.node)),
  };
}

function* replacedServiceAccount(spec: Value | undefined): Generator<Finding> {
  const account = entryOf(spec, 'serviceAccount');
  if (!account || get(spec, 'serviceAccountName')) return;
  if (['', 'default'].includes(textOf(account.value.node) ?? '')) return;
  yield {
    at: anchor(account.key),
    message: `"serviceAccount" loses to AWX's default "serviceAccountName", so jobs run as "default". Write "serviceAccountName".`,
    fixes: entryOf(spec, 'serviceAccountName') ? [] : changeTo(anchor(account.key), 'serviceAccountName', true),
  };
}

const workerCommand = defineRule<PodSpec>({
  id: 'pod/worker-command',
  severity: 'warning',
  concern: 'pod-worker',
  reason:
    "AWX's arguments, `ansible-runner worker …`, are appended to the worker's `command`. After `ansible-runner` or `sleep` no worker starts. Another command may be a wrapper that runs its arguments: that is information.",
  bad: withWorker('command: [ansible-runner, worker]'),
  good: withWorker('imagePullPolicy: Always'),
  *check({ source, containers: [worker] }) {
    const command = isWorker(worker) ? entryOf(worker, 'command') : undefined;
    const program = stringOf(listOf(command?.value)[0]);
    if (!command || !program) return;
    const isFatal = /(?:^|\/)(?:ansible-runner|sleep)$/.test(program);
    const consequence = isFatal ? 'no worker starts. Remove "command".' : 'jobs run only if it executes its arguments.';
    yield {
      at: anchor(command.key),
      severity: isFatal ? undefined : 'information',
      message: `AWX appends "${STANDARD_ARGS.join(' ')}" to this command, so ${consequence}`,
      fixes: fix('Remove "command"', false, removePair(source, worker?.node, command.key.node)),
    };
  },
});

export const rootUser: Rule<PodSpec> = defineRule({
  id: 'pod/root-user-forbidden',
  severity: 'warning',
  reason:
    'The API server accepts `runAsNonRoot: true` with `runAsUser: 0`, but the node then refuses to start the container.',
  bad: withSpec('securityContext:\n  runAsNonRoot: true\n  runAsUser: 0'),
  good: withSpec('securityContext:\n  runAsNonRoot: true\n  runAsUser: 1000'),
  *check(pod) {
    for (const container of allContainers(pod)) {
      const setting = (name: string): Value | undefined =>
        get(container, 'securityContext', name) ?? get(pod.pod, 'spec', 'securityContext', name);
      const user = setting('runAsUser');
      if (!user || numberOf(user) !== 0 || !booleanOf(setting('runAsNonRoot'))) continue;
      yield {
        at: anchor(user),
        message:
          '"runAsUser: 0" is root, which "runAsNonRoot" forbids, so the container never starts. Choose another user.',
      };
    }
  },
});

export const workerRules: readonly Rule<PodSpec>[] = [noWorker, workerNotFirst, replacedValue, workerCommand, rootUser];
