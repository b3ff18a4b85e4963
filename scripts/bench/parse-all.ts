// The peer for a whole repository. It parses each YAML file below the working directory once, and does no more.
import { readdirSync, readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';

for (const path of readdirSync('.', { recursive: true, encoding: 'utf8' })) {
  if (/\.ya?ml$/.test(path)) parseAllDocuments(readFileSync(path, 'utf8'));
}
