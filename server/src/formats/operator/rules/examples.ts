const resource = (apiVersion: string, kind: string, name: string, spec: string): string =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\nspec:\n${spec.replace(/^/gm, '  ')}\n`;

export const awx = (spec: string, name = 'awx'): string => resource('awx.ansible.com/v1beta1', 'AWX', name, spec);

export const ingress = (spec: string, name = 'inbound'): string =>
  resource('awx.ansible.com/v1alpha1', 'AWXMeshIngress', name, `deployment_name: awx\n${spec}`);

export const instanceGroup = (spec: string): string =>
  resource(
    'tower.ansible.com/v1alpha1',
    'AnsibleInstanceGroup',
    'batch',
    `name: batch\nconnection_secret: awx-access\n${spec}`,
  );

export const secret = (name: string, key: string): string =>
  `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\nstringData:\n  ${key}: change-me\n`;

export const ROUTE = 'ingress_type: Route';
