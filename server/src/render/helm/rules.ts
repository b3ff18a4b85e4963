import type { RuleInfo } from '../../core';

const release = (enabled: string): string => `
#- release.yaml
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: awx-operator
spec:
  chart:
    spec:
      chart: awx-operator
  values:
    AWX:${enabled}
      spec:
        replicas: 2
`;

export const awxNotEnabled: RuleInfo = {
  id: 'helm/awx-not-enabled',
  severity: 'information',
  reason:
    'The awx-operator chart installs only the operator, unless `AWX.enabled` is true. Write `enabled: false` to say that this is meant.',
  bad: release(''),
  good: release('\n      enabled: true'),
};
