import type { Reference } from '../../protocol';
import { dataOf } from './fields';

/** The fields that name an object which the pod cannot start without, unless it is marked `optional`. */
const NAMING: readonly (readonly [RegExp, Reference['resource']])[] = [
  [/^spec\.serviceAccountName$/, 'serviceaccounts'],
  [/\.persistentVolumeClaim\.claimName$/, 'persistentvolumeclaims'],
  [
    /\.secretName$|\.(?:secret|secretRef|secretKeyRef|nodePublishSecretRef)\.name$|^spec\.imagePullSecrets\[\d+\]\.name$/,
    'secrets',
  ],
  [/\.(?:configMap|configMapRef|configMapKeyRef)\.name$/, 'configmaps'],
];

export function referencesIn(value: unknown, field = ''): Reference[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => referencesIn(item, `${field}[${index}]`));
  if (typeof value === 'string')
    return NAMING.filter(([pattern]) => value && field.startsWith('spec.') && pattern.test(field)).map(
      ([, resource]) => ({ resource, name: value, field }),
    );
  const data = dataOf(value);
  return data.optional === true
    ? []
    : Object.entries(data).flatMap(([key, part]) => referencesIn(part, field ? `${field}.${key}` : key));
}
