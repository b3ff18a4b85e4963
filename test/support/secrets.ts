import fc from 'fast-check';

/** Every secret holds this, and no other text does. */
export const MARKER = /ZEBRA|92929292/i;

/** Files in which each `$S` is a secret. Most have faults already, on the lines that hold one. */
const FILES: [path: string, text: string][] = [
  [
    'hosts.ini',
    `[web]
h1 ansible_usr=x rootpw=$S ansible_host=192.0.2.300
h1 rootpw=$S2 whatever="$S" repo=https://$S@git.corp.test/x
h2 ansible_password=$S ansible_ssh_common_args="-o X=$S" opts='{"k": "$S"}' # was $S
h2 opts='{"k": "$S2"}' ansible_host=ssh://user:$S@h2.corp.test
adminPass=$S

[web:vars]
join=$S # old
bad-name=$S
ansible_become_pass='$S'
digest="{{ '$S' | password_hash(sal) }}"
`,
  ],
  [
    'inventory/hosts.yml',
    `all:
  hosts:
    h1: { ansible_usr: x, psk: $S, ansible_port: ssh }
    h2:
      ansible_password: $S
      thing: "$S"
      thing: $S2
  vars:
    passwords: { db: $S, db: $S2 }
`,
  ],
  [
    'group_vars/all.yml',
    `adminPass: $S
adminPass: '$S2' # was $S
passwords:
  db: $S
  db: $S2
  others: [$S, "{{ $S"]
users:
  - { name: alice, hash: $S, hash: $S2 }
unlock: "$S{{ adminPas }}"
deploy_key: |
  -----BEGIN RSA PRIVATE KEY-----
  MIIEowIBAAKCAQEAZEBRAaaaa
  bbbbZEBRA/bb+b==
  -----END RSA PRIVATE KEY-----
bad-name: $S
`,
  ],
  [
    'pod-spec.yml',
    `apiVersion: v1
kind: Pod
metadata: { namespace: awx, annotations: { vendor: $S, vendor: $S2 } }
spec:
  containers:
    - name: worker
      image: https://user:$S@registry.corp.test/ee
      args: [ansible-runner, --join, $S]
      env:
        - { name: API_TOKEN, value: $S, extra: 1 }
        - name: LICENCE
          valeu: $S
        - name: OTHER
          value: $S
          valueFrom: { secretKeyRef: { name: a, key: b } }
        - name: JOIN=$S
        - FLAG=$S
---
apiVersion: v1
kind: Secret
stringData: { host: $S, host: $S2 }
`,
  ],
  [
    'awx.yaml',
    `apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata: { name: awx }
spec:
  web_extra_env: |
    - { name: JOIN, valeu: $S }
    - name: OTHER
      value: $S
  extra_settings:
    - setting: AUTH_LDAP_BIND_PASSWORD
      value: $S words!
    - { setting: SOCIAL_AUTH_X, value: "$S", value: a $S2 }
`,
  ],
  [
    'groups.yml',
    `- hosts: localhost
  tasks:
    - awx.awx.instance_group: { name: a, controller_password: $S, stat: present, controller_oauthtokn: $S }
    - awx.awx.instance_group:
        name: b
        is_container_group: true
        pod_spec_override: |
          spec:
            containers:
              - name: worker
                env: [{ name: A, valeu: $S }, { name: B, value: $S }]
    - awx.awx.instance_group:
        name: c
        is_container_group: true
        pod_spec_override: "spec:\\n  containers:\\n    - env: [{ name: A, valeu: $S }]\\n"
`,
  ],
  [
    'a/receptor.conf',
    `- node: { id: a }
- control-service: { service: control }
- tcp-peer: { address: "user:$S@hop.corp.test:27199" }
- tcp-peer:
    address: $S@hop.corp.test:27199
- tcp-peer:
    address: user:$S@hop.corp.test
- ws-peer:
    address: https://user:$S@hop2.corp.test/
    extraheader: Bearer $S
- ws-peer: { address: "wss://hop3.corp.test/?join=$S", extrahedaer: "X-Join: $S", cots: 1 }
- work-command: { worktype: a, command: run --join $S, params: -p $S, other: 1 }
`,
  ],
];

const secret = fc.constantFrom(
  ...[
    'ZEBRA',
    'zebra',
    '92929292',
    'xZEBRA1x',
    'a ZEBRA',
    'ZEBRA b',
    'a#ZEBRA',
    'a #ZEBRA',
    'a: ZEBRA',
    'a,ZEBRA',
    'a=ZEBRA',
  ],
  ...[
    '!ZEBRA',
    '*ZEBRA',
    '&ZEBRA',
    '@ZEBRA',
    'a@ZEBRA',
    'a/ZEBRA',
    "a'ZEBRA",
    'a"ZEBRA',
    'a\\ZEBRA',
    'a{{ZEBRA',
    'ZEBRA==',
  ],
  `${'long'.repeat(30)}ZEBRA`,
);

/** The slips of someone who edits a line. None cuts a marker in two, or takes the `@` that makes a URL's password one. */
const SLIPS: ((line: string, pick: number) => string)[] = [
  (line) => `  ${line}`,
  (line) => line.slice(line.startsWith('  ') ? 2 : 0),
  (line) => line.trimStart(),
  (line) => `\t${line.trimStart()}`,
  (line) => `${line}\n${line}`,
  () => '',
  (line) => line.replace(':', '='),
  (line) => line.replace('=', ': '),
  (line) => line.replace('=', ' = '),
  (line) => line.replace(': ', ':'),
  (line) => line.replace(/([a-z])([a-z])(?=[:=])/, '$2$1'),
  (line, pick) => {
    const signs = [...line.matchAll(/["'{}[\],]|:(?= )|-(?= )/g)];
    const sign = signs[pick % Math.max(1, signs.length)];
    return sign ? line.slice(0, sign.index) + line.slice(sign.index + 1) : line;
  },
];

const slip = fc.record({ line: fc.nat(), kind: fc.nat(SLIPS.length - 1), pick: fc.nat() });

/** A workspace with one of the files, its secrets planted and a few slips made. */
export const filesWithSecrets = fc
  .record({
    file: fc.constantFrom(...FILES),
    planted: fc.tuple(secret, fc.nat(12)),
    slips: fc.array(slip, { maxLength: 2 }),
  })
  .map(({ file: [path, template], planted: [odd, position], slips }) => {
    // An odd secret may break the file, so it goes in one place at a time. The others are plain.
    let seen = 0;
    const lines = template.replaceAll('$S', () => (seen++ === position ? odd : 'ZEBRA')).split('\n');
    for (const { line, kind, pick } of slips)
      lines[line % lines.length] = SLIPS[kind](lines[line % lines.length], pick);
    return { 'hosts.ini': '[web]\nh1\n', [path]: lines.join('\n') };
  });
