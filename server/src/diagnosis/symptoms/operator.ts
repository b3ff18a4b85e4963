import type { Symptom } from './symptom';

/** What kubectl, the operator and a starting AWX say of its resources. */
export const OPERATOR_SYMPTOMS: readonly Symptom[] = [
  {
    id: 'setting-is-no-python',
    pattern: /settings\.py[^]{0,400}?(?:SyntaxError|NameError)|(?:SyntaxError|NameError).*settings\.py/i,
    says: () => [
      'A value in extra_settings is no valid Python, and the operator pastes it into settings.py as it is',
      'Give a string inner quotes, as in "\'text\'". Write a quoted boolean as True or False.',
    ],
  },
  {
    id: 'field-must-be-string',
    pattern: /must be of type string/i,
    says: () => [
      'A field such as tolerations, node_selector or extra_volumes takes YAML inside a string',
      'Put "|" after its colon.',
    ],
  },
  {
    id: 'unknown-resource-field',
    pattern: /unknown field \\?"(spec\.[^"\\]*)/i,
    says: (_, [field = '']) => [
      `The resource has no field ${field}`,
      field.includes('pod_spec_override')
        ? 'A pod spec belongs to a container group in AWX, not to the AWX resource.'
        : 'Correct its name or its indent, or apply the CRDs of a newer operator.',
    ],
  },
  {
    id: 'crds-outdated',
    pattern: /awxmeshingress-controller caches to sync/i,
    says: () => ['The operator was probably upgraded without its CRDs', 'Apply the CRDs of its version.'],
  },
  {
    id: 'traefik-api-version',
    pattern: /no matches for kind \\?"IngressRouteTCP/i,
    says: () => [
      "The mesh ingress asks for Traefik's IngressRouteTCP under the wrong API version",
      'Set "ingress_api_version: traefik.io/v1alpha1".',
    ],
  },
  {
    id: 'no-such-deployment',
    pattern: /does not exist in the same namespace/i,
    says: () => [
      "The mesh ingress's deployment_name is no AWX in its namespace",
      'Correct the name, or move the resource.',
    ],
  },
];
