const indented = (lines: string) => lines.replace(/^(?=.)/gm, '  ');

/** A manifest. `id` is `name` or `namespace/name`. */
export function manifest(apiVersion: string, kind: string, id: string, rest = '') {
  const [name, namespace] = id.split('/').reverse();
  const metadata = `  name: ${name}\n${namespace ? `  namespace: ${namespace}\n` : ''}`;
  return `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n${metadata}${rest && `${rest}\n`}`;
}

const resource =
  (apiVersion: string, kind: string, usualId: string) =>
  (spec: string, id = usualId) =>
    manifest(apiVersion, kind, id, `spec:\n${indented(spec)}`);

export const awx = resource('awx.ansible.com/v1beta1', 'AWX', 'awx/awx');
export const meshIngress = resource('awx.ansible.com/v1alpha1', 'AWXMeshIngress', 'awx/hop');
export const controller = resource('automationcontroller.ansible.com/v1beta1', 'AutomationController', 'aap/main');
export const aapIngress = resource(
  'automationcontroller.ansible.com/v1alpha1',
  'AutomationControllerMeshIngress',
  'aap/hop',
);
export const platform = resource('aap.ansible.com/v1alpha1', 'AnsibleAutomationPlatform', 'aap/aap');
export const instanceGroup = resource('tower.ansible.com/v1alpha1', 'AnsibleInstanceGroup', 'aap/batch');

export const secret = (id: string, data = 'password: made-up') =>
  manifest('v1', 'Secret', id, `stringData:\n${indented(data)}`);

const RBAC = 'rbac.authorization.k8s.io';

export const role = (id: string, rules: object[], kind = 'Role') =>
  manifest(`${RBAC}/v1`, kind, id, `rules: ${JSON.stringify(rules)}`);

/** `target` is `Role/name` or `ClusterRole/name`. */
export function binding(id: string, target: string, subject: object, kind = 'RoleBinding') {
  const [roleKind, name] = target.split('/');
  const roleRef = JSON.stringify({ apiGroup: RBAC, kind: roleKind, name });
  return manifest(`${RBAC}/v1`, kind, id, `roleRef: ${roleRef}\nsubjects: ${JSON.stringify([subject])}`);
}

export const containerGroup = (podSpec: string, options = '') =>
  `controller_instance_groups:\n  - name: batch\n    is_container_group: true\n${options}    pod_spec_override: |\n${podSpec.replace(/^/gm, '      ')}\n`;
