import type { LinkRule, MeshRule } from '../model';
import { admissionRules } from './admission';
import { certificateLinkRules } from './certificate-links';
import { certificateRules } from './certificates';
import { connectionRules } from './connection';
import { firewallBlocksWork } from './firewall';
import { jobRules } from './jobs';
import { unusableFile } from './key-files';
import { dialsItself, misspeltPeer, peerInOtherMesh } from './peers';
import { securityRules } from './security';
import { sharedKeyRules } from './shared-keys';
import { sourcesDisagree } from './sources';
import { topologyRules } from './topology';
import { workRules } from './work';

/** The order matters: a link gets the finding of the first rule that reports one. */
export const LINK_RULES: readonly LinkRule[] = [
  dialsItself,
  misspeltPeer,
  ...connectionRules,
  ...certificateLinkRules,
  ...admissionRules,
];

export const WHOLE_MESH_RULES: readonly MeshRule[] = [
  ...certificateRules,
  ...topologyRules,
  peerInOtherMesh,
  sourcesDisagree,
  ...workRules,
  ...jobRules,
  unusableFile,
  ...sharedKeyRules,
  firewallBlocksWork,
  ...securityRules,
];
