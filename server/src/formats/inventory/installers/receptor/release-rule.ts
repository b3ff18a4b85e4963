import { compareVersions } from 'compare-versions';
import { areKeptApart, changeTo, quote, type ControlPlane } from '../../../../core';
import { get } from '../../../../syntax';
import type { Host } from '../../build';
import { valuePlace } from '../../values';
import { defineInstallerRule, type InstallerRule, type PlacedFinding } from '../installer';
import type { InstallerInventory } from '../installer-inventory';
import { nodeHosts } from './nodes';
import { bundle } from './setting-rules';

/** These put the node's ID into the IDs of its work units, which an older receptor cannot read. */
const RELEASES_WITH_LONG_IDS = ['1.4.11', '1.5.0'];
const FIRST_TO_READ_THEM = '1.4.11';
const MENDED = 'v1.5.1';

const isTooOld = ({ newestReceptor }: ControlPlane): boolean =>
  newestReceptor !== undefined && compareVersions(newestReceptor, FIRST_TO_READ_THEM) < 0;

function judge(inventory: InstallerInventory, host: Host): PlacedFinding | undefined {
  const { project } = inventory;
  const pin = inventory.variable(host, 'receptor_github_release');
  const tag = inventory.text(host, 'receptor_github_release') ?? '';
  const release = RELEASES_WITH_LONG_IDS.find((each) => tag === each || tag === `v${each}`);
  if (!pin || !release || inventory.text(host, 'receptor_install_method', 'release') !== 'release') return undefined;
  // A hop makes no work units.
  if (!get(inventory.variable(host, 'receptor_work_commands')?.value, 'ansible-runner')) return undefined;

  const place = valuePlace(pin);
  const fixes = changeTo(place.at, MENDED);
  const planes = project
    .all('controlPlanes')
    .filter(({ source }) => !areKeptApart(project, source.path, place.source.path));
  const [plane] = planes;
  if (!plane || !planes.every(isTooOld)) {
    const message = `A control plane with receptor 1.4.9 or older, as in AWX 24.6.1, cannot read the work unit IDs of receptor ${release}, and its jobs on this node fail. ${quote(MENDED)} works with it.`;
    return { ...place, severity: 'information', message, fixes };
  }
  return {
    ...place,
    message: `The older receptor of the control plane cannot read the work unit IDs of receptor ${release}, so jobs on this node fail. Use ${quote(MENDED)} or later.`,
    related: [{ source: plane.source, at: plane.at, message: 'The control plane' }],
    fixes,
  };
}

const example = (release: string): string => `#- awx.yaml
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  control_plane_ee_image: quay.io/ansible/awx-ee:24.6.1
${bundle(`receptor_github_release: ${release}
receptor_work_commands:
  ansible-runner:
    command: ansible-runner
    params: worker
    allowruntimeparams: true
    verifysignature: true
receptor_verify: true`)}`;

export const incompatibleRelease: InstallerRule = defineInstallerRule({
  id: 'inventory/receptor-release',
  severity: 'warning',
  reason:
    "Receptor 1.4.11 and 1.5.0 put the node's ID into each work unit's ID. The receptor in AWX 24.6.1 and older cuts that ID short, and loses the job. 1.5.1 mends it, so a newer node is no fault in itself. Where the files do not show the control plane's version, it is information.",
  bad: example('v1.5.0'),
  good: example('v1.5.1'),
  check: (inventory) => nodeHosts(inventory).flatMap((host) => judge(inventory, host) ?? []),
});
