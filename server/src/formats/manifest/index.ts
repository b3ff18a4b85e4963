import { defineFormat, type Format, type Guide, type Source } from '../../core';
import { isManifest, objectsIn } from './model';
import { secretGaps, secretsOfAwx, valueNotText } from './secrets';

/** It offers no completion. It only says which values may be shown in a message. */
const GUIDE: Guide = {
  schema: { properties: { kind: {}, name: {}, namespace: {} } },
};

/** The Kubernetes objects around AWX. They are parsed only when a rule asks for them. */
export const manifestFormat: Format = defineFormat({
  kind: 'manifest',
  title: 'Kubernetes manifest',
  role: 'context',
  exampleFile: 'secret.yaml',
  recognise: isManifest,
  read: (source: Source) => source,
  isChecked: (source, project) => secretsOfAwx(source, project).length > 0,
  rules: [valueNotText],
  gaps: secretGaps,
  guide: () => GUIDE,
  exports: { objects: objectsIn },
});
