import fc from 'fast-check';

const worker = {
  name: 'worker',
  resources: { requests: { cpu: '250m', memory: '100Mi' }, limits: { cpu: '1', memory: '1Gi' } },
};
const mounts = (...names: string[]) => names.map((name) => ({ name, mountPath: `/mnt/${name}` }));
const expression = { key: 'example.com/zone', operator: 'In', values: ['dmz'] };
const locked = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'], add: ['NET_BIND_SERVICE'] } };

/** Valid overrides that between them use every area that the rules cover. */
const BASES = [
  {
    metadata: { namespace: 'open', labels: { team: 'network' }, annotations: { 'example.com/note': 'any text' } },
    spec: {
      containers: [
        {
          ...worker,
          imagePullPolicy: 'Always',
          env: [
            { name: 'A', value: 'one' },
            { name: 'B', valueFrom: { secretKeyRef: { name: 'login', key: 'user' } } },
            { name: 'C', valueFrom: { fieldRef: { fieldPath: 'spec.nodeName' } } },
          ],
          envFrom: [{ configMapRef: { name: 'site' } }],
        },
        {
          name: 'proxy',
          image: 'proxy:2',
          ports: [{ name: 'socks', containerPort: 1080, protocol: 'TCP' }],
          readinessProbe: { tcpSocket: { port: 1080 }, periodSeconds: 5 },
        },
      ],
      initContainers: [{ name: 'prepare', image: 'prepare:1', command: ['true'] }],
      imagePullSecrets: [{ name: 'registry' }],
    },
  },
  {
    metadata: { namespace: 'open' },
    spec: {
      containers: [
        {
          ...worker,
          volumeMounts: [
            { name: 'keys', mountPath: '/etc/keys', subPath: 'a', readOnly: true },
            ...mounts('site', 'data', 'node', 'share', 'tmp'),
          ],
        },
      ],
      volumes: [
        { name: 'keys', secret: { secretName: 'keys', defaultMode: 256, items: [{ key: 'a', path: 'a', mode: 256 }] } },
        { name: 'site', configMap: { name: 'site' } },
        { name: 'data', persistentVolumeClaim: { claimName: 'data' } },
        { name: 'node', hostPath: { path: '/srv', type: 'Directory' } },
        { name: 'share', nfs: { server: 'nas', path: '/export' } },
        { name: 'tmp', emptyDir: { sizeLimit: '1Gi' } },
      ],
    },
  },
  {
    metadata: { namespace: 'open' },
    spec: {
      nodeSelector: { pool: 'jobs' },
      tolerations: [
        { key: 'dedicated', operator: 'Equal', value: 'jobs', effect: 'NoSchedule' },
        { operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 60 },
      ],
      affinity: {
        nodeAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions: [expression] }] },
        },
        podAntiAffinity: {
          preferredDuringSchedulingIgnoredDuringExecution: [
            {
              weight: 50,
              podAffinityTerm: {
                topologyKey: 'kubernetes.io/hostname',
                labelSelector: { matchExpressions: [expression] },
              },
            },
          ],
        },
      },
      topologySpreadConstraints: [
        {
          maxSkew: 1,
          topologyKey: 'zone',
          whenUnsatisfiable: 'ScheduleAnyway',
          labelSelector: { matchLabels: { a: 'b' } },
        },
      ],
      hostname: 'job',
      hostAliases: [{ ip: '192.0.2.1', hostnames: ['git.example.com'] }],
      dnsPolicy: 'None',
      dnsConfig: {
        nameservers: ['192.0.2.53', '192.0.2.54', '192.0.2.55'],
        searches: ['example.com'],
        options: [{ name: 'ndots', value: '2' }],
      },
    },
  },
  ...['baseline', 'restricted'].map((namespace) => ({
    metadata: { namespace },
    spec: {
      containers: [{ ...worker, securityContext: { ...locked, privileged: false }, volumeMounts: mounts('tmp') }],
      hostNetwork: false,
      securityContext: {
        runAsNonRoot: true,
        runAsUser: 1000,
        fsGroup: 1000,
        seccompProfile: { type: 'RuntimeDefault' },
      },
      volumes: [{ name: 'tmp', emptyDir: {} }],
    },
  })),
];

const STRINGS = [
  '',
  'other',
  'Other',
  'a_b',
  'a b',
  'a.b',
  '/abs',
  '../up',
  'a=b',
  '512MB',
  '2Gi',
  '-1',
  '192.0.2.300',
  'worker',
  'tmp',
  'Exists',
  'DoesNotExist',
  'NoExecute',
  'Unconfined',
  'SYS_ADMIN',
  'y',
  '1e3',
];
const NUMBERS = [0, 1, -1, 101, 644, 70000, 1.5];
const OTHER_SHAPES = ['text', 5, true, null, [], {}, ['a'], { a: 'b' }];
const ADDITIONS = [
  { hostPath: { path: '/a' } },
  { value: 'x' },
  { privileged: true },
  { hostPort: 1080 },
  { livenessProbe: { exec: { command: ['true'] } } },
  { mountPropagation: 'Bidirectional' },
  { 'nvidia.com/gpu': 1 },
  { 'bad key': 'x' },
];

const pathsOf = (value, path = []) => [
  path,
  ...(value && typeof value === 'object'
    ? Object.keys(value).flatMap((key) => pathsOf(value[key], [...path, key]))
    : []),
];
const pick = <T>(choices: T[]) => fc.constantFrom(...choices);

function changesFor(value, isItem: boolean) {
  const set = (next) => (parent, key) => void (parent[key] = next);
  const alike =
    typeof value === 'string'
      ? STRINGS
      : typeof value === 'number'
        ? NUMBERS
        : typeof value === 'boolean'
          ? [!value]
          : [];
  const remove = (parent, key) => void (isItem ? parent.splice(key, 1) : Reflect.deleteProperty(parent, key));
  const repeatOrMisspell = (parent, key) =>
    isItem
      ? parent.push(value)
      : (remove(parent, key), (parent[key.toLowerCase() === key ? `${key}s` : key.toLowerCase()] = value));
  const isMapping = value && typeof value === 'object' && !Array.isArray(value);
  const own =
    alike.length > 0 ? alike.map(set) : isMapping ? ADDITIONS.map((more) => set({ ...value, ...more })) : [remove];
  return fc.oneof({ arbitrary: pick(own), weight: 3 }, pick(OTHER_SHAPES.map(set)), pick([remove, repeatOrMisspell]));
}

/** One edit of a valid override. The namespace stays, since only a cluster knows which exist. */
export const overrides = pick<object>(BASES).chain((base) => {
  const paths = pathsOf(base).filter((path) => path.length > 1 && path.join() !== 'metadata,namespace');
  return pick<string[]>(paths).chain((path) => {
    const parentIn = (root) => path.slice(0, -1).reduce((parent, key) => parent[key], root);
    return changesFor(parentIn(base)[path.at(-1)], Array.isArray(parentIn(base))).map((change) => {
      const copy = JSON.parse(JSON.stringify(base));
      change(parentIn(copy), path.at(-1));
      return copy;
    });
  });
});
