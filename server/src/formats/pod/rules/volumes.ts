import { posix } from 'node:path';
import {
  anchor,
  changeTo,
  defineRule,
  didYouMean,
  fix,
  looksOctal,
  octal,
  placeOf,
  quote,
  removeItem,
  series,
  templatedYamlOf,
  type Finding,
  type Fix,
  type Rule,
  type Source,
} from '../../../core';
import {
  booleanOf,
  entriesOf,
  entryOf,
  get,
  listOf,
  numberOf,
  stringOf,
  textOf,
  type Span,
  type Value,
} from '../../../syntax';
import { containerListsOf, isVisibleList, isWorker, mountListsOf, REJECTED, valuesOfType, type PodSpec } from '../spec';
import { withWorker } from './examples';

const example = (mount: string, volume: string): string =>
  withWorker(
    `volumeMounts:\n  - ${mount.replaceAll('\n', '\n    ')}`,
    `volumes:\n  - ${volume.replaceAll('\n', '\n    ')}`,
  );
const CLAIM = 'persistentVolumeClaim:\n  claimName: reports';

/** The names of some items, or nothing if one of them is hidden. */
function namesOf(items: readonly Value[]): string[] | undefined {
  const names = items.map((item) => stringOf(get(item, 'name')));
  return names.every((name): name is string => Boolean(name)) ? names : undefined;
}

const volumeNames = (pod: PodSpec): string[] | undefined =>
  isVisibleList(get(pod.pod, 'spec', 'volumes')) ? namesOf(pod.volumes) : undefined;

const usesOf = (pod: PodSpec): Value[] => valuesOfType(pod, 'VolumeMount', 'VolumeDevice');

function usedNames(pod: PodSpec): string[] | undefined {
  const lists = [...containerListsOf(pod), ...mountListsOf(pod)];
  return lists.every(isVisibleList) ? namesOf(usesOf(pod)) : undefined;
}

/** AWX itself adds volume-0, volume-1… where it is set to expose paths to jobs. */
const ADDED_BY_AWX = /^volume-\d+$/;

function adviceOnVolume(meant: string | undefined, names: readonly string[]): string {
  if (meant) return `Did you mean ${quote(meant)}?`;
  return names.length > 0 ? `The volumes are ${series(names.map(quote), 'and')}.` : 'Add it under "spec.volumes".';
}

const undefinedVolume = defineRule<PodSpec>({
  id: 'pod/undefined-volume',
  severity: 'error',
  reason:
    'A mount names a volume of `spec.volumes`, not a claim, Secret or ConfigMap. The API server refuses a pod with any other name.',
  bad: example('name: report\nmountPath: /data', `name: reports\n${CLAIM}`),
  good: example('name: reports\nmountPath: /data', `name: reports\n${CLAIM}`),
  *check(pod) {
    const names = volumeNames(pod);
    if (!names) return;
    const used = usesOf(pod).map((mount) => stringOf(get(mount, 'name')));
    const spare = names.filter((name) => !used.includes(name));
    for (const name of usesOf(pod).flatMap((mount) => get(mount, 'name') ?? [])) {
      if (name.type !== 'string' || !name.value || names.includes(name.value) || ADDED_BY_AWX.test(name.value)) {
        continue;
      }
      const at = anchor(name);
      const meant = didYouMean(name.value, at, names).meant ?? (spare.length === 1 ? spare[0] : undefined);
      const volume = pod.volumes.find((each) => stringOf(get(each, 'name')) === meant);
      yield {
        at,
        message: `No volume is named ${quote(name.value)}, so ${REJECTED}. ${adviceOnVolume(meant, names)}`,
        related: volume
          ? [{ source: pod.source, at: anchor(get(volume, 'name') ?? volume), message: 'The volume' }]
          : [],
        fixes: (meant ? [meant] : spare).flatMap((each) => changeTo(at, each)),
      };
    }
  },
});

const unusedVolume = defineRule<PodSpec>({
  id: 'pod/unused-volume',
  severity: 'warning',
  reason: 'A volume is only declared under `spec.volumes`. Until a container mounts it, jobs do not see its files.',
  bad: withWorker('imagePullPolicy: Always', `volumes:\n  - name: reports\n    ${CLAIM.replaceAll('\n', '\n    ')}`),
  good: example('name: reports\nmountPath: /data', `name: reports\n${CLAIM}`),
  *check(pod) {
    const names = volumeNames(pod);
    const used = usedNames(pod);
    // A mount with a wrong name has a finding already, and most likely means the spare volume.
    if (!names || !used?.every((name) => names.includes(name))) return;
    for (const [index, volume] of pod.volumes.entries()) {
      const name = names[index] ?? '';
      // A CSI driver may act on a volume that nothing mounts, as the secrets store does.
      if (used.includes(name) || get(volume, 'csi')) continue;
      yield {
        at: anchor(get(volume, 'name') ?? volume),
        message: `No container mounts the volume ${quote(name)}, so jobs do not see its files. Add it to the worker's "volumeMounts".`,
        fixes: fix(
          'Remove the volume',
          false,
          removeItem(pod.source, get(pod.pod, 'spec', 'volumes')?.node, volume.node),
        ),
      };
    }
  },
});

const RUNNER_FOLDER = /^\/runner(?:\/(?:project|env|inventory|artifacts))?$/;
const READ_ONLY = ['configMap', 'secret', 'projected', 'downwardAPI'];
const SHARED = ['persistentVolumeClaim', 'hostPath', 'nfs'];
const pathOf = (mount: Value): string => posix.join('/', stringOf(get(mount, 'mountPath')) ?? '', '.');

const runnerFolder = defineRule<PodSpec>({
  id: 'pod/runner-folder',
  severity: 'error',
  reason:
    'Each job is unpacked into `/runner`. A read-only mount there, or at its `project`, `env`, `inventory` or `artifacts`, fails with "Failed to extract private data directory on worker". Storage that is shared between pods lets jobs overwrite each other\'s files, and a read-only root needs an `emptyDir` there: both are warnings.',
  bad: example('name: site\nmountPath: /runner/project', 'name: site\nconfigMap:\n  name: site'),
  good: example('name: site\nmountPath: /etc/ansible', 'name: site\nconfigMap:\n  name: site'),
  *check({ containers, volumes }) {
    const worker = containers.find(isWorker);
    for (const mount of listOf(get(worker, 'volumeMounts'))) {
      if (RUNNER_FOLDER.test(pathOf(mount))) yield* judgeRunnerMount(mount, volumes);
    }
    yield* judgeReadOnlyRoot(worker);
  },
});

function* judgeRunnerMount(mount: Value, volumes: readonly Value[]): Generator<Finding> {
  const volume = volumes.find((each) => stringOf(get(each, 'name')) === stringOf(get(mount, 'name')));
  const storage = entriesOf(volume).find(({ name }) => name !== 'name');
  const storageType = storage?.name ?? '';
  const at = anchor(get(mount, 'mountPath') ?? mount);
  const isMarkedReadOnly = [mount, storage?.value].some((value) => booleanOf(get(value, 'readOnly')));
  if (isMarkedReadOnly || READ_ONLY.includes(storageType)) {
    const message = `Each job is unpacked into ${pathOf(mount)}, and this mount makes it read-only, so every job fails. Mount it elsewhere.`;
    yield { at, message };
  } else if (SHARED.includes(storageType) && !get(mount, 'subPathExpr')) {
    const message = `Each job is unpacked into ${pathOf(mount)}, and this storage is shared, so jobs overwrite each other's files and leave them behind. Use an emptyDir, or mount it elsewhere.`;
    yield { at, severity: 'warning', message };
  }
}

function* judgeReadOnlyRoot(worker: Value | undefined): Generator<Finding> {
  const readOnlyRoot = entryOf(get(worker, 'securityContext'), 'readOnlyRootFilesystem');
  if (!readOnlyRoot || !booleanOf(readOnlyRoot.value)) return;
  const mounts = get(worker, 'volumeMounts');
  const areVisible = isVisibleList(mounts) && listOf(mounts).every((mount) => stringOf(get(mount, 'mountPath')));
  if (!areVisible || listOf(mounts).some((mount) => pathOf(mount) === '/runner')) return;
  const message =
    'With a read-only root, jobs cannot be unpacked into /runner, and fail. Mount an emptyDir at /runner and at /tmp.';
  yield { at: anchor(readOnlyRoot.key), severity: 'warning', message };
}

/** The colon of a Windows drive letter starts no option. */
const HAS_MOUNT_OPTIONS = /^(?![A-Za-z]:).*:/;

const mountOptions = defineRule<PodSpec>({
  id: 'pod/options-in-mount-path',
  severity: 'warning',
  reason: "Kubernetes does not take Docker's `path:ro`. The colon becomes part of the folder's name.",
  bad: example('name: reports\nmountPath: /data:ro', `name: reports\n${CLAIM}`),
  good: example('name: reports\nmountPath: /data\nreadOnly: true', `name: reports\n${CLAIM}`),
  *check(pod) {
    for (const path of valuesOfType(pod, 'VolumeMount').flatMap((mount) => get(mount, 'mountPath') ?? [])) {
      if (path.type !== 'string' || !HAS_MOUNT_OPTIONS.test(path.value)) continue;
      const message = `The ":" in ${quote(path.value)} becomes part of the folder's name. Give the path alone, and "readOnly: true" for a read-only mount.`;
      yield { at: anchor(path), message };
    }
  },
});

/** JSON has no octal numbers. */
export function octalFix(source: Source, at: Span, digits: string): Fix[] {
  const text = templatedYamlOf(source).json ? String(parseInt(digits, 8)) : `0${digits}`;
  return fix(`Change to ${text}`, true, { at, text });
}

const decimalMode = defineRule<PodSpec>({
  id: 'pod/decimal-mode',
  severity: 'warning',
  reason:
    'A file mode is octal only with a leading zero. `400` is accepted, and gives mode 0620. Decimal forms such as 420 for 0644 are left alone.',
  bad: example('name: key\nmountPath: /etc/key', 'name: key\nsecret:\n  secretName: key\n  defaultMode: 400'),
  good: example('name: key\nmountPath: /etc/key', 'name: key\nsecret:\n  secretName: key\n  defaultMode: 0400'),
  *check({ source, sites }) {
    for (const site of sites) {
      if (site.entry?.name !== 'defaultMode' && site.entry?.name !== 'mode') continue;
      const mode = numberOf(site.value);
      if (mode === undefined || mode > 0o777) continue;
      const isDecimal = textOf(site.value.node) === String(mode);
      if (!isDecimal || !looksOctal(mode)) continue;
      const message = `Without a leading zero ${mode} is decimal, so the files get mode ${octal(mode)}. Write 0${mode}.`;
      yield { at: placeOf(site), message, fixes: octalFix(source, placeOf(site), String(mode)) };
    }
  },
});

export const hostPath: Rule<PodSpec> = defineRule({
  id: 'pod/host-path',
  severity: 'hint',
  reason:
    'A job runs either in a pod or on an execution node, never both. A `hostPath` is a folder of the Kubernetes node, and no pod spec applies on an execution node. To show jobs a folder of an execution node, use the setting "Paths to expose to isolated jobs" (`AWX_ISOLATION_SHOW_PATHS`).',
  bad: example('name: share\nmountPath: /mnt/share', 'name: share\nhostPath:\n  path: /mnt/share'),
  good: example('name: reports\nmountPath: /data', `name: reports\n${CLAIM}`),
  check: ({ volumes }) =>
    volumes
      .flatMap((volume) => entryOf(volume, 'hostPath') ?? [])
      .filter(({ value }) => value.type === 'map')
      .map(({ key }) => ({
        at: anchor(key),
        message:
          'A hostPath is a folder of the Kubernetes node that runs the pod, never of an execution node. To show jobs a folder of an execution node, use "Paths to expose to isolated jobs" (AWX_ISOLATION_SHOW_PATHS).',
      })),
});

export const volumeRules: readonly Rule<PodSpec>[] = [
  undefinedVolume,
  unusedVolume,
  runnerFolder,
  mountOptions,
  decimalMode,
  hostPath,
];
