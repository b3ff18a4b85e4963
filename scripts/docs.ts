// Regenerates the rule reference.
import { writeFileSync } from 'node:fs';
import { reference } from './lib/reference';

writeFileSync('docs/rules.md', reference());
