import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { complete, hover } from '../../../server/src/features';
import { parseFixture } from '../../support/workspace';

const awx = (spec: string) => `apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata: { name: awx }\nspec:\n${spec}`;
const setting = (value: string, name = 'DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE') =>
  awx(`  extra_settings:\n    - setting: ${name}\n      value:\n${value.replace(/^(?=.)/gm, '        ')}`);
const task = (rest: string) => `- awx.awx.instance_group:\n    name: pods\n    is_container_group: true\n${rest}`;
const listed = (rest: string) => `controller_instance_groups:\n  - name: pods\n    is_container_group: true\n${rest}`;

function at(feature, fixture: string) {
  const { workspace, cursor } = parseFixture(fixture, 'awx.yml');
  return feature(workspace, cursor.path, cursor.offset);
}
const labels = (fixture: string) => at(complete, fixture).items.map(({ label }) => label);
const snippetOf = (fixture: string, key: string) =>
  at(complete, fixture).items.find(({ label }) => label === key).snippet;
const noteOf = (fixture: string) => at(hover, fixture)?.markdown;

describe.each([
  ["the operator's setting", setting],
  ['a task', (pod: string) => task(`    pod_spec_override:\n${pod.replace(/^(?=.)/gm, '      ')}`)],
  ["a task's block", (pod: string) => task(`    pod_spec_override: |\n${pod.replace(/^(?=.)/gm, '      ')}`)],
  ["a role's list", (pod: string) => listed(`    pod_spec_override:\n${pod.replace(/^(?=.)/gm, '      ')}`)],
])('a pod spec in %s', (_, place) => {
  test.each([
    ['$0\n', 'spec'],
    ['sp$0\n', 'spec'],
    ['spec:\n  $0\n', 'tolerations'],
    ['spec:\n  hostPID: true\n  $0\n', 'tolerations'],
    ['spec:\n  hostPID: true\n  tol$0\n', 'tolerations'],
    ['spec:\n  tol$0\n  hostPID: true\n', 'tolerations'],
    ['spec:\n  containers:\n    - name: worker\n      $0\n', 'volumeMounts'],
    ['spec:\n  tolerations:\n    - operator: $0\n', 'Exists'],
    ['spec:\n  volumes: [{name: data}]\n  containers:\n    - volumeMounts:\n        - name: $0\n', 'data'],
  ])('is completed at %j', (pod, label) => expect(labels(place(pod))).toContain(label));

  test('has hover, also while another line is half typed', () => {
    expect(noteOf(place('spec:\n  node$0Selector: {}\n'))).toContain('NodeSelector is a selector');
    expect(noteOf(place('spec:\n  node$0Selector: {}\n  tol\n'))).toContain('NodeSelector is a selector');
  });
});

test('another setting is no pod spec', () => expect(labels(setting('$0\n', 'OTHER'))).toEqual([]));

describe.each([
  ['extra_volumes', 'emptyDir'],
  ['postgres_extra_volumes', 'emptyDir'],
  ['task_extra_volume_mounts', 'subPath'],
  ['ee_extra_volume_mounts', 'subPath'],
  ['web_extra_env', 'valueFrom'],
])('the YAML in %s', (field, key) => {
  const block = (lines: string) => awx(`  ${field}: |\n${lines}  replicas: 1\n`);

  test.each(['    - name: a\n      $0\n', `    - name: a\n      ${key.slice(0, 3)}$0\n`, '    - $0\n', '    $0\n'])(
    'is completed at %j',
    (lines) => expect(labels(block(lines))).toContain(key),
  );

  test('has hover, inside and on its own key', () => {
    expect(noteOf(block(`    - name: a\n      $0${key}:\n`))).toContain(`**\`${key}\`**`);
    expect(noteOf(awx(`  $0${field}: ""\n`))).toContain('a string that holds a YAML list');
  });

  test('ends where its indent does', () => expect(labels(block('    - name: a\n  $0\n'))).toContain('service_type'));
});

test('a mount is offered the volumes, and an affinity its keys', () => {
  expect(labels(awx('  extra_volumes: |\n    - name: data\n  web_extra_volume_mounts: |\n    - name: $0\n'))).toEqual([
    'data',
  ]);
  expect(labels(awx('  affinity:\n    $0\n'))).toContain('nodeAffinity');
  expect(labels(awx('  tolerations: |\n    - effect: $0\n'))).toContain('NoSchedule');
});

test('a key whose string holds YAML is completed with its "|"', () => {
  expect(snippetOf(awx('  extra_v$0\n'), 'extra_volumes')).toBe('extra_volumes: |\n    - name: $1');
  expect(snippetOf(awx('  node_s$0\n'), 'node_selector')).toBe('node_selector: |\n    ');
  expect(snippetOf(task('    pod_$0\n'), 'pod_spec_override')).toBe('pod_spec_override: |\n      ');
  expect(snippetOf(listed('    pod_$0\n'), 'pod_spec_override')).toBe('pod_spec_override: |\n      ');
  expect(snippetOf(awx('  aff$0\n'), 'affinity')).toBe('affinity:\n    ');
});

test.each(['awx-resource', 'awx-mesh-ingress'])(
  'each field of %s that is said to hold YAML names its part of a Pod',
  (name) => {
    const { properties } = JSON.parse(readFileSync(`schemas/${name}.schema.json`, 'utf8')).properties.spec;
    const holdsYaml = Object.keys(properties).filter((key) => properties[key].description?.includes('holds a YAML'));
    expect(holdsYaml.filter((key) => !properties[key]['x-pod-part'])).toEqual([]);
  },
);
