import { basename, dirname, join } from 'pathe';
import {
  addItem,
  askOne,
  askText,
  isIpAddress,
  judgeHostName,
  judgeKubernetesName,
  yamlOf,
  type Asking,
  type Option,
  type Project,
  type Scaffold,
} from '../../core';
import { child, get, stringOf, toYaml, type Json } from '../../syntax';
import { identitiesIn, type Identity } from './identity';
import { KUSTOMIZATION_NAMES } from '../../render/kustomize';
import { webHostsOf } from './rules/references';

const WAYS: readonly Option<Record<string, Json>>[] = [
  {
    label: 'Ingress',
    description: 'ingress-nginx, with SSL passthrough on',
    value: { ingress_type: 'Ingress', ingress_class_name: 'nginx', ingress_controller: 'nginx' },
  },
  {
    label: 'IngressRouteTCP',
    description: 'Traefik, as on k3s',
    value: { ingress_type: 'IngressRouteTCP', ingress_api_version: 'traefik.io/v1alpha1' },
  },
  { label: 'Route', description: 'OpenShift', value: { ingress_type: 'Route' } },
];

export function* newMeshIngress(project: Project): Asking<Scaffold> {
  const servers = identitiesIn(project, 'AWX').filter(({ name }) => name);
  const hops = identitiesIn(project, 'AWXMeshIngress');
  const ids = project.all('nodes').flatMap(({ id, addresses }) => [id.value ?? undefined, ...addresses]);
  const labelOf = ({ name = '', root }: Identity): string => `${name} (${root.slice(project.root.length + 1)})`;
  const server =
    servers.length > 1
      ? yield* askOne(
          'Which AWX does it join?',
          servers.map((value) => ({ label: labelOf(value), value })),
        )
      : servers[0];
  const deployment =
    server?.name ?? (yield* askText('The name of the AWX resource that it joins', judgeKubernetesName, 'awx'));
  const folder = server ? dirname(server.resource.source.path) : project.root;
  const pathOf = (name: string): string => join(folder, `${name}.yaml`);
  const name = yield* askText(
    'Its name, which is its node ID',
    (text) =>
      project.file(pathOf(text)) !== undefined || ids.includes(text) || servers.some((other) => other.name === text)
        ? 'That name is taken.'
        : /^[a-z].{0,46}$/.test(text)
          ? judgeKubernetesName(text)
          : 'Start it with a lower-case letter, and keep it to 47 characters.',
    'inbound-hop',
  );
  const way = yield* askOne('What exposes it?', WAYS);
  const taken = [...servers.flatMap(webHostsOf), ...hops.map((hop) => hop.field('external_hostname')), ...ids].map(
    (host) => host?.toLowerCase(),
  );
  const host = yield* askText('The host name that outside nodes dial', (text) =>
    taken.includes(text.toLowerCase())
      ? 'AWX or another node has that name.'
      : isIpAddress(text)
        ? 'An ingress routes by name, so an address cannot work.'
        : judgeHostName(text),
  );
  const namespace = stringOf(get(server?.resource.value, 'metadata', 'namespace'));
  const text = toYaml({
    apiVersion: 'awx.ansible.com/v1alpha1',
    kind: 'AWXMeshIngress',
    metadata: { name, ...(namespace !== undefined && { namespace }) },
    spec: { deployment_name: deployment, external_hostname: host.toLowerCase(), ...way },
  });
  const edits = KUSTOMIZATION_NAMES.flatMap((each) => project.file(join(folder, each)) ?? []).flatMap((source) => {
    const edit = addItem(source.text, child(yamlOf(source).documents[0]?.root, 'resources'), basename(pathOf(name)));
    return edit ? [{ ...edit, source }] : [];
  });
  return { create: { path: pathOf(name), text }, edits };
}
