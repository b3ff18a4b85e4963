const resource = (version: string, kind: string, name: string, spec: string): string =>
  `apiVersion: awx.ansible.com/${version}\nkind: ${kind}\nmetadata:\n  name: ${name}\nspec:\n${spec.replace(/^/gm, '  ')}\n`;

export const awx = (spec: string, name = 'awx'): string => resource('v1beta1', 'AWX', name, spec);

export const ingress = (spec: string, name = 'inbound'): string =>
  resource('v1alpha1', 'AWXMeshIngress', name, `deployment_name: awx\n${spec}`);

export const ROUTE = 'ingress_type: Route';
