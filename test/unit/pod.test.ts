import { test } from 'vitest';
import { check as checkAny, checkFix } from '../support/workspace';

const check = (fixture) => checkAny(fixture, 'container-group.yml');

test("findings in the effective pod land on the user's text, and AWX's own fields on none", () =>
  check(`
spec:
  containers:
    - name: worker
      image: 7
    - name: proxy
#     ^^^^ error: needs "image"
`));

test('a misplaced key is one finding, and an error where the pod needs it', () =>
  check(`
spec:
  containers:
    - name: worker
      volumeMounts:
        - { name: data, mountPath: /data }
      volumes:
#     ^^^^^^^ error: It belongs under "spec".
        - { name: data, emptyDir: {} }
      privileged: true
#     ^^^^^^^^^^ warning: It belongs under a container's "securityContext".
`));

test('quotes do not save a value that Go retypes', () =>
  check(`
spec:
  nodeSelector:
    a: "y"
#      ^^^ error: AWX writes it out without quotes
    b: "yes"
    c: "2024-01-01"
`));

test('a trailing document marker voids the text', () =>
  check(`
spec:
  serviceAccountName: jobs
---
#< error: AWX then ignores the whole pod spec
`));

test('an override among other manifests is judged alone', () =>
  check(`
kind: PersistentVolumeClaim
metadata: { name: data }
spec: { accessModes: [ReadWriteMany] }
---
kind: Pod
spec:
  containers:
    - name: worker
      stdin: "true"
#            ^^^^^^ error: true or false
`));

test('a templated name hides its whole set', () =>
  check(`
metadata:
  namespace: \${NAMESPACE}
spec:
  containers:
    - name: worker
      volumeMounts: [{ name: data, mountPath: /data }]
  volumes:
    - name: {{ volume }}
      emptyDir: {}
`));

test('a volume is renamed together with its mounts', () => {
  const pod = (name) =>
    `spec:\n  containers:\n    - name: worker\n      volumeMounts: [{ name: ${name}, mountPath: /a }]\n  volumes:\n    - name: "${name}"\n`;
  checkFix(pod('SSH_config'), 'Rename', pod('ssh-config'), 'container-group.yml');
});

test('the guess at where a key belongs makes no fault of its own', () =>
  check(
    `
spec:
  containers: [{ name: worker, volumeMounts: [{ name: keys, mountPath: /keys }] }]
  volumes:
    - name: keys
      secret:
        secretName: keys
        hostPath: { path: /a }
#       ^^^^^^^^ warning: one level further out
`,
  ));
