import {
  anchor,
  controlPlanesAround,
  defineRule,
  mayShareNamespace,
  quote,
  quoteFix,
  typeName,
  type ClusterObject,
  type Gap,
  type Project,
  type Rule,
  type Source,
} from '../../core';
import { entriesOf, get, stringOf } from '../../syntax';
import { objectsIn } from './model';

/** The Secrets of a file that a control plane names. All its other objects are none of our business. */
export function secretsOfAwx(source: Source, project: Project): ClusterObject[] {
  if (project.all('controlPlanes').length === 0) return [];
  const planes = controlPlanesAround(project, source);
  const mayHoldOne = planes.some(({ secrets }) => secrets.some((name) => source.text.includes(name)));
  if (!mayHoldOne) return [];
  const isNamed = ({ name = '', namespace }: ClusterObject): boolean =>
    planes.some((plane) => plane.secrets.includes(name) && mayShareNamespace(plane.namespace, namespace));
  return objectsIn(source).filter((object) => object.kind === 'Secret' && isNamed(object));
}

export function secretGaps(source: Source, project: Project): Gap[] {
  const unparsed = secretsOfAwx(source, project).filter(({ value }) => value.type === 'unknown');
  return unparsed.map(({ at }) => ({ at, cause: 'syntax', reason: 'It does not parse, so its keys are not checked.' }));
}

const example = (port: string): string => `
#- awx.yaml
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  postgres_configuration_secret: database
#- database.yaml
apiVersion: v1
kind: Secret
metadata:
  name: database
stringData:
  host: db.example.com
  port: ${port}
  database: awx
  username: awx
  password: change-me
`;

export const valueNotText: Rule<Source> = defineRule({
  id: 'operator/secret-value-not-text',
  severity: 'error',
  reason:
    "Each value of a Secret is a string. The cluster refuses one with a bare number or boolean, such as a database's port. Only the Secrets that an AWX names are checked.",
  bad: example('5432'),
  good: example('"5432"'),
  *check(source, project) {
    for (const { value: manifest } of secretsOfAwx(source, project)) {
      if (stringOf(get(manifest, 'kind')) !== 'Secret') continue;
      for (const field of ['stringData', 'data']) {
        for (const { name, key, value } of entriesOf(get(manifest, field))) {
          if (value.type === 'string' || value.type === 'unknown' || value.type === 'null') continue;
          const isPlain = field === 'stringData';
          const advice = isPlain ? 'Put it in quotes.' : 'Write it in base64, or in quotes under "stringData".';
          yield {
            at: anchor(value, key),
            message: `${quote(name)} must be a string, but is ${typeName(value)}, so the cluster refuses this Secret. ${advice}`,
            fixes: isPlain ? quoteFix(value.node) : [],
          };
        }
      }
    }
  },
});
