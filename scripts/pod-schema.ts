// Regenerates schemas/pod.schema.json from a real kube-apiserver.
import { writeFileSync } from 'node:fs';
import { format } from 'prettier';
import { startCluster } from './lib/kubernetes';
import { podStructure } from './lib/pod-structure';

const cluster = await startCluster();
try {
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    $id: 'pod.schema.json',
    ...(await podStructure(cluster)),
  };
  writeFileSync('schemas/pod.schema.json', await format(JSON.stringify(schema), { parser: 'json', printWidth: 120 }));
} finally {
  await cluster.stop();
}
