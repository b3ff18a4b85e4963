/** What a resource does, under the name that the open-source operators have for it. */
export type Kind = 'AWX' | 'AWXMeshIngress' | 'AnsibleInstanceGroup';

/** A kind as a manifest writes it. */
export interface WrittenKind {
  readonly name: string;
  readonly apiGroup: string;
  readonly actsAs: Kind;
  readonly schema: string;
  /** It belongs to the operator of Ansible Automation Platform, which runs only on OpenShift and has no public CRD. */
  readonly isAap?: boolean;
  /** It deploys a whole platform, and has the controller's fields under `spec.controller`. */
  readonly isPlatform?: boolean;
}

const AWX_GROUP = 'awx.ansible.com';
const CONTROLLER_GROUP = 'automationcontroller.ansible.com';

export const WRITTEN_KINDS: readonly WrittenKind[] = [
  { name: 'AWX', apiGroup: AWX_GROUP, actsAs: 'AWX', schema: 'awx-resource' },
  { name: 'AWXMeshIngress', apiGroup: AWX_GROUP, actsAs: 'AWXMeshIngress', schema: 'awx-mesh-ingress' },
  { name: 'AutomationController', apiGroup: CONTROLLER_GROUP, actsAs: 'AWX', schema: 'aap-controller', isAap: true },
  {
    name: 'AutomationControllerMeshIngress',
    apiGroup: CONTROLLER_GROUP,
    actsAs: 'AWXMeshIngress',
    schema: 'aap-mesh-ingress',
    isAap: true,
  },
  {
    name: 'AnsibleAutomationPlatform',
    apiGroup: 'aap.ansible.com',
    actsAs: 'AWX',
    schema: 'aap-platform',
    isAap: true,
    isPlatform: true,
  },
  {
    name: 'AnsibleInstanceGroup',
    apiGroup: 'tower.ansible.com',
    actsAs: 'AnsibleInstanceGroup',
    schema: 'ansible-instance-group',
  },
];

/** What a message calls the control plane that a resource makes or joins. */
export const serverNounOf = ({ isAap }: WrittenKind): string => (isAap ? 'controller' : 'AWX');
