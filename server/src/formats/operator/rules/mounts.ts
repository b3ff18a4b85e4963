import {
  anchor,
  defineRule,
  didYouMean,
  isWithin,
  mayShareMesh,
  quote,
  uniqueBy,
  type Finding,
  type Project,
  type Rule,
  type Source,
} from '../../../core';
import { booleanOf, get, listOf, stringOf, type StringValue, type Value } from '../../../syntax';
import { isUnset, listInField, nameOfResource, serversIn } from '../fields';
import type { OperatorFile, Resource } from '../model';
import { awx } from './examples';

const MOUNT_FIELDS = ['task', 'web', 'ee', 'rsyslog', 'init_container'].map((part) => `${part}_extra_volume_mounts`);

/** The volumes that the operator's templates define, under fixed names and under the resource's name with an ending. */
const OWN_VOLUMES = [
  'receptor-socket',
  'rsyslog-socket',
  'supervisor-socket',
  'rsyslog-dir',
  'ca-trust-extracted',
  'pre-stop-data',
  'pre-stop-scripts',
  'awx-devel',
];
const OWN_ENDINGS = [
  ...['application-credentials', 'secret-key', 'settings', 'projects', 'bundle-cacert', 'ldap-cacert'],
  ...['receptor-ca', 'receptor-tls', 'receptor-work-signing', 'receptor-config', 'default-receptor-config'],
  ...['nginx-certs', 'nginx-conf', 'uwsgi-config', 'web-log', 'redis-config', 'redis-data', 'redis-socket'],
];

interface Mount {
  /** The string of YAML that holds it. */
  readonly source: Source;
  readonly name: StringValue;
  readonly path: Value | undefined;
}

function mountsIn(server: Resource, field: string): Mount[] {
  const list = listInField(server, field);
  if (!list) return [];
  return list.items.flatMap((item) => {
    const name = get(item, 'name');
    return name?.type === 'string' ? [{ source: list.source, name, path: get(item, 'mountPath') }] : [];
  });
}

/** Nothing unless every name is known. */
function volumesIn(server: Resource, field: string): string[] | undefined {
  const names = listInField(server, field)?.items.map((item) => stringOf(get(item, 'name')));
  return names?.every((name) => name !== undefined) ? names : undefined;
}

function mayBeOperatorsVolume(server: Resource, volume: string): boolean {
  if (OWN_VOLUMES.includes(volume)) return true;
  // The volume of the secret key has its Secret's name.
  const keySecret = get(server.value, 'spec', 'secret_key_secret');
  if (keySecret?.type === 'unknown' || stringOf(keySecret) === volume) return true;

  const own = nameOfResource(server);
  if (own === undefined) return OWN_ENDINGS.some((ending) => volume.endsWith(`-${ending}`));
  if (!volume.startsWith(`${own}-`)) return false;
  // AAP's operator may have more volumes, and each settings file has one that is named after its key.
  if (server.written.isAap || !isUnset(server, 'extra_settings_files')) return true;
  return OWN_ENDINGS.includes(volume.slice(own.length + 1));
}

const placeOf = ({ source, name }: Mount): Finding['at'] => source.embedding?.toHost(anchor(name)) ?? anchor(name);

function explainMount(mount: Mount, volumes: readonly string[], field: string, workload: string): Finding {
  const { source, name } = mount;
  const { advice, fixes } = didYouMean(name.value, anchor(name), volumes);
  return {
    at: placeOf(mount),
    message: `No volume is named ${quote(name.value)}, so the cluster refuses ${workload}. ${advice ?? `Define it in ${quote(field)}.`}`,
    fixes: fixes.map((fix) => ({ ...fix, edits: fix.edits.map((edit) => ({ ...edit, source })) })),
  };
}

/** The task pod always has a volume for projects. The web pod has it only where they persist. */
function projectsInWebPod(server: Resource, volumes: readonly string[]): Finding[] {
  const volume = `${nameOfResource(server)}-projects`;
  const isOff =
    isUnset(server, 'projects_persistence') || booleanOf(get(server.value, 'spec', 'projects_persistence')) === false;
  if (!isOff || server.written.isAap || volumes.includes(volume)) return [];
  const message = `The web pod has the volume ${quote(volume)} only with "projects_persistence", so the cluster refuses its Deployment. Turn that on, or remove this mount.`;
  return ['web_extra_volume_mounts', 'rsyslog_extra_volume_mounts']
    .flatMap((field) => mountsIn(server, field))
    .filter(({ name }) => name.value === volume)
    .map((mount) => ({ at: placeOf(mount), message }));
}

function mountsWithoutVolume(server: Resource): Finding[] {
  const volumes = volumesIn(server, 'extra_volumes');
  if (!volumes) return [];
  const findings = MOUNT_FIELDS.flatMap((field) => mountsIn(server, field))
    .filter(({ name }) => !volumes.includes(name.value) && !mayBeOperatorsVolume(server, name.value))
    .map((mount) => explainMount(mount, volumes, 'extra_volumes', "AWX's Deployment"));
  return [...findings, ...projectsInWebPod(server, volumes)];
}

function databaseMountsWithoutVolume(server: Resource): Finding[] {
  const volumes = volumesIn(server, 'postgres_extra_volumes');
  // With a Secret of the user's own, the database may be elsewhere, and these fields unused.
  if (!volumes || !isUnset(server, 'postgres_configuration_secret')) return [];
  const isDataVolume = (name: string): boolean => /^postgres(?:-\d+)?$/.test(name);
  return mountsIn(server, 'postgres_extra_volume_mounts')
    .filter(({ name }) => !volumes.includes(name.value) && !isDataVolume(name.value))
    .map((mount) => explainMount(mount, volumes, 'postgres_extra_volumes', "the database's pod"));
}

const withMount = (name: string, path: string): string =>
  awx(
    `extra_volumes: |\n  - name: files\n    configMap:\n      name: files\ntask_extra_volume_mounts: |\n  - name: ${name}\n    mountPath: ${path}`,
  );

const undefinedVolume = defineRule<OperatorFile>({
  id: 'operator/undefined-volume',
  severity: 'error',
  reason:
    "Each mount must name a volume of `extra_volumes`, or one of the operator's own such as `<name>-projects`. The database's pod has `postgres_extra_volumes`. The resource applies all the same, and the Deployment is refused later, in the operator's log.",
  bad: withMount('file', '/opt/files'),
  good: withMount('files', '/opt/files'),
  check: (file) =>
    serversIn(file).flatMap((each) => [...mountsWithoutVolume(each), ...databaseMountsWithoutVolume(each)]),
});

/** The files and folders that a playbook's run reads, by a part of their path. */
const READ_BY_JOBS = [
  ...[
    '.ssh',
    'ssh',
    'ansible',
    'ansible.cfg',
    '.ansible',
    '.ansible.cfg',
    '.gitconfig',
    '.netrc',
    '.kube',
    '.aws',
    '.azure',
  ],
  ...['krb5.conf', 'krb5.conf.d', 'krb5.keytab', 'ca-trust', 'pip.conf', 'runner'],
];

const isReadByJobs = (path: string): boolean => path.split('/').some((part) => READ_BY_JOBS.includes(part));

/** The mounts of all job pods that may belong to this control plane. An unknown one stands for any. */
function mountsOfJobPods({ source }: Resource, project: Project): Value[] {
  return project
    .all('podSpecs')
    .filter((spec) => mayShareMesh(project, spec.source.path, source.path))
    .flatMap(({ value }) => listOf(get(value, 'spec', 'containers')))
    .flatMap((container) => get(container, 'volumeMounts') ?? [])
    .flatMap((mounts) => (mounts.type === 'unknown' ? [mounts] : listOf(mounts)));
}

function mayBeSame({ name, path }: Mount, inJob: Value): boolean {
  if (inJob.type === 'unknown' || stringOf(get(inJob, 'name')) === name.value) return true;
  const own = stringOf(path) ?? '';
  const other = stringOf(get(inJob, 'mountPath'));
  if (other === undefined) return true;
  // A job's home is another folder than AWX's, so only the last part of the path need be equal.
  return isWithin(other, own) || isWithin(own, other) || own.split('/').at(-1) === other.split('/').at(-1);
}

const notInJobPods = defineRule<OperatorFile>({
  id: 'operator/mount-not-in-job-pods',
  severity: 'information',
  reason:
    "The mounts of an `AWX` go into AWX's own pods, even those of `ee_extra_volume_mounts`. Jobs run in other pods, which get only what their container group's pod spec mounts. It is reported for the files that playbooks read, such as those of SSH, Kerberos and Ansible, where no pod spec of the project mounts them.",
  bad: withMount('files', '/etc/krb5.conf.d'),
  good: `${withMount('files', '/etc/krb5.conf.d')}#- container-group.yml
spec:
  containers:
    - name: worker
      args: [ansible-runner, worker, --private-data-dir=/runner]
      volumeMounts:
        - { name: files, mountPath: /etc/krb5.conf.d }
  volumes:
    - { name: files, configMap: { name: files } }
`,
  *check(file, project) {
    for (const server of serversIn(file)) {
      const volumes = volumesIn(server, 'extra_volumes') ?? [];
      const mounts = ['task', 'ee', 'web']
        .flatMap((part) => mountsIn(server, `${part}_extra_volume_mounts`))
        .filter(({ name, path }) => volumes.includes(name.value) && isReadByJobs(stringOf(path) ?? ''));
      for (const mount of uniqueBy(mounts, ({ name }) => name.value)) {
        if (mountsOfJobPods(server, project).some((inJob) => mayBeSame(mount, inJob))) continue;
        yield {
          at: placeOf(mount),
          message: `Only AWX's own pods get the volume ${quote(mount.name.value)}, and jobs run in other pods. If playbooks need ${quote(stringOf(mount.path) ?? '')}, mount it in the container group's pod spec too.`,
        };
      }
    }
  },
});

export const mountRules: readonly Rule<OperatorFile>[] = [undefinedVolume, notInJobPods];
