import type { Schema } from '../../server/src/core';

const DRAFT = 'http://json-schema.org/draft-07/schema#';

/** AAP's operator may have fields that AWX's lacks, and it has releases of its own. */
function opened(schema: Schema | undefined): Schema {
  const text = JSON.stringify(schema, (key, value: unknown) => {
    const closesMapping = key === 'additionalProperties' && value === false;
    return closesMapping || key === 'x-since' || key === 'x-until' ? undefined : value;
  });
  return JSON.parse(text) as Schema;
}

function resourceSchema(name: string, apiVersion: string, kind: string, spec: Schema): [string, Schema] {
  const schema = {
    $schema: DRAFT,
    $id: `${name}.schema.json`,
    title: `${kind} (Ansible Automation Platform's operator)`,
    type: 'object',
    properties: {
      apiVersion: { type: 'string', enum: [apiVersion] },
      kind: { type: 'string', enum: [kind] },
      metadata: { type: 'object' },
      status: { doNotSuggest: true },
      spec,
    },
    required: spec.required ? ['spec'] : undefined,
  } as const;
  return [name, schema];
}

function platformSpec(controller: Schema): Schema {
  const own: Record<string, Schema> = {
    name: {
      description:
        "The controller's name, which a mesh ingress gives as `deployment_name`. Unset, it is the platform's name followed by `-controller`.",
      type: ['string', 'null'],
    },
    disabled: { description: 'Leaves the controller out of the platform.', type: ['boolean', 'null'] },
  };
  return {
    type: ['object', 'null'],
    properties: {
      controller: {
        ...controller,
        description: 'The automation controller. It takes the fields of an AutomationController.',
        properties: { ...own, ...controller.properties },
      },
    },
  };
}

/** Red Hat publishes no CRD of these kinds. Their operator is built from AWX's, so their schemas are made from AWX's. */
export function aapSchemas(schemas: ReadonlyMap<string, Schema>): [string, Schema][] {
  const controller = opened(schemas.get('awx-resource')?.properties?.spec);
  const ingress = opened(schemas.get('awx-mesh-ingress')?.properties?.spec);
  const group = 'automationcontroller.ansible.com';
  return [
    resourceSchema('aap-controller', `${group}/v1beta1`, 'AutomationController', controller),
    resourceSchema('aap-mesh-ingress', `${group}/v1alpha1`, 'AutomationControllerMeshIngress', ingress),
    resourceSchema('aap-platform', 'aap.ansible.com/v1alpha1', 'AnsibleAutomationPlatform', platformSpec(controller)),
  ];
}
