import { describe, expect, test } from 'vitest';
import { aapIngress, awx, controller, instanceGroup, meshIngress, platform } from '../support/manifests';
import { check, diagnosticsOf, ROOT, workspaceOf } from '../support/workspace';

const found = (text: string, settings = '') =>
  diagnosticsOf(workspaceOf({ 'a.yaml': text, '.meshwright.yml': settings })).map(
    ({ severity, rule, message }) => `${severity} ${rule}: ${message}`,
  );
const one = (pattern: RegExp) => [expect.stringMatching(pattern)];

describe("AAP's kinds", () => {
  test('a known field is judged as in an AWX', () => {
    expect(found(controller('replicas: two'))).toEqual(one(/^error operator\/invalid-field/));
    expect(found(platform('controller:\n  receptor_log_level: warn'))).toEqual(one(/fails-after-apply/));
    expect(found(platform('controller:\n  node_selector: |\n    edge: true'))).toEqual(one(/bad-pod-field/));
    expect(found(aapIngress('deployment_name: main').replace('v1alpha1', 'v1beta1'))).toEqual(one(/v1alpha1/));
    expect(found(aapIngress('external_hostname: mesh.example.com'))).toEqual(one(/needs "deployment_name"/));
  });

  test('an unknown field is no finding, but a gap', () => {
    const text = controller('added_later: 1');
    expect(found(text)).toEqual([]);
    expect(workspaceOf({ 'a.yaml': text }).coverage(`${ROOT}/a.yaml`).gaps).toHaveLength(1);
  });

  test("a platform's other parts, and a controller that is off, are left alone", () => {
    const settings = 'extra_settings:\n  - setting: A\n    value: two words';
    expect(found(platform(`${settings}\nhub:\n  replicas: many`))).toEqual([]);
    expect(found(platform('controller:\n  disabled: true\n  receptor_log_level: warn'))).toEqual([]);
  });

  test("a mesh ingress names the platform's controller", () => {
    const named = (name: string, spec = 'no_log: true') =>
      found(platform(spec) + aapIngress(`deployment_name: ${name}`));
    expect(named('aap-controller')).toEqual([]);
    expect(named('aap')).toEqual(one(/No controller is named "aap".*"aap-controller"/));
    expect(named('main', 'controller:\n  name: main')).toEqual([]);
    expect(named('main', 'controller: "{{ controller }}"').join()).not.toContain('error');
  });

  test("one operator's ingress is not compared with the other's control plane", () => {
    expect(found(awx('replicas: 1', 'aap/awx') + aapIngress('deployment_name: main'))).toEqual([]);
  });

  test('a mesh ingress is a hop behind a Route', () => {
    const workspace = workspaceOf({
      'hop.yaml': aapIngress('deployment_name: main\nexternal_hostname: mesh.example.com'),
    });
    expect(workspace.all('nodes')).toMatchObject([{ type: 'hop', addresses: ['mesh.example.com'] }]);
    expect(workspace.all('nodes')[0].listeners.items[0].frontedBy.ownRouting).toBe(false);
  });
});

describe('an AnsibleInstanceGroup', () => {
  const group = (more: string) => instanceGroup(`name: batch\nconnection_secret: access\n${more}`);

  test('is a group of the project', () => {
    const groups = workspaceOf({ 'a.yaml': group('instance_list: [exec1]') }).all('instanceGroups');
    expect(groups).toMatchObject([{ name: 'batch', members: ['exec1'] }]);
  });

  test.each([
    ['credential_name: token\nadded_later: 1', []],
    ['credential_name: token\npolicy_instance_minimum: "1"', one(/^error .*whole number/)],
    ['is_container_group: false', one(/^information .*credential_name/)],
    ['credential: token', one(/^warning .*credential_name/)],
    ['credential_name: token\npolicy_spec_override: "spec: {}"', one(/^information .*default pod/)],
    ['credential_name: token\npod_spec_override: |\n  spec:\n    hostNetwork: 3', one(/^error pod\/wrong-type/)],
  ])('%j', (more, expected) => expect(found(group(more))).toEqual(expected));

  test('needs its Secret', () => {
    expect(found(instanceGroup('name: batch\ncredential_name: token'))).toEqual(one(/needs "connection_secret"/));
  });
});

describe('operatorVersion', () => {
  const NEWEST = `http_proxy: http://proxy:3128
https_proxy: http://proxy:3128
no_proxy: localhost
public_base_url: https://awx.example.com
nginx_client_max_body_size: 20
idle_deployment: true
postgres_extra_settings:
  - { setting: max_connections, value: "200" }`;
  const HOP = 'deployment_name: awx\ningress_type: Route';

  test('unset, it accepts the fields of every release', () => {
    expect(found(awx(NEWEST))).toEqual([]);
    expect(found(awx('postgres_data_path: /data'))).toEqual(one(/^information /));
  });

  test.each([
    ['2.19.1', awx('idle_deployment: true'), one(/^error .*after awx-operator 2.19.1/)],
    ['2.17.0', awx('extra_settings_files:\n  secrets: []'), one(/^error .*with awx-operator 2.18.0/)],
    ['v2.18', awx('extra_settings_files:\n  secrets: []'), []],
    ['2.14.0', awx('postgres_data_path: /data'), []],
    ['2.15.0', awx('postgres_data_path: /data'), one(/^error .*dropped/)],
    ['2.10.0', meshIngress(HOP), one(/^error .*no such kind/)],
    ['2.12.0', meshIngress(`${HOP}\nimage_pull_secrets: [mirror]`), one(/^warning .*no effect/)],
    ['2.0.0', controller('idle_deployment: true'), []],
  ])('%s, case %#', (version, text, expected) => {
    expect(found(text, `operatorVersion: "${version}"`)).toEqual(expected);
  });
});

test("a field that the project's own CRD declares is no fault", () =>
  check(`#- crd.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: awx.ansible.com
  names: {kind: AWX}
  versions:
    - schema: {openAPIV3Schema: {properties: {spec: {properties: {portal_url: {type: string}}}}}}
#- awx.yaml
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata: {name: awx}
spec:
  portal_url: https://portal.test
  portal_uri: https://portal.test
# ^^^^^^^^^^ error: portal_uri
`));
