import { defineRule, fix, NO_EFFECT, quote, STOPS_NODE, type Project, type Rule, type Schema } from '../../../core';
import { firstContentLine } from '../../../syntax';
import { removeField } from '../edits';
import type { ReceptorConfig } from '../model';
import { entrySchema, fieldSchema } from '../table';
import { isBefore, versionOf } from '../version';
import { dropsEntry } from '../effects';

const INSTEAD: Record<string, string> = {
  'work-python': 'Use a work-command.',
  allowedpeers: 'Set it on each listener or peer.',
};

/** The message for an entry or field that the configured version lacks, if it does. */
function versionProblem(
  config: ReceptorConfig,
  project: Project,
  name: string,
  schema: Schema | undefined,
): string | undefined {
  const since = schema?.['x-since'];
  if (since && isBefore(config, project, since)) {
    return `${quote(name)} came with receptor ${since}, so ${versionOf(config, project)} will not start. Upgrade, or remove it.`;
  }
  const until = schema?.['x-until'];
  if (!until || isBefore(config, project, until)) return undefined;
  const advice = INSTEAD[name] ?? 'Remove it.';
  if (config.layout === 'mapping') return `Receptor dropped ${quote(name)} in ${until}, and ignores it. ${advice}`;
  return `Receptor dropped ${quote(name)} in ${until}, and will not start with it. ${advice}`;
}

export const unsupportedInVersion: Rule<ReceptorConfig> = defineRule({
  id: 'receptor/unsupported-in-version',
  severity: 'error',
  effect: STOPS_NODE,
  reason:
    'Receptor exits on an entry or field that its version does not have. Name your version as `receptorVersion` in `.meshwright.yml`. Without that, only what every current version has dropped is reported.',
  bad: `
#- .meshwright.yml
receptorVersion: "1.2.3"
#- receptor.conf
- node:
    maxidleconnectiontimeout: 60s
- local-only:
`,
  good: `
#- .meshwright.yml
receptorVersion: "1.4.9"
#- receptor.conf
- node:
    maxidleconnectiontimeout: 60s
- local-only:
`,
  *check(config, project) {
    const version = versionOf(config, project);
    const isIgnored = config.layout === 'mapping';
    if (config.layout === 'mapping' && config.entries.length > 0 && isBefore(config, project, '1.4.9')) {
      const message = `The mapping format came with receptor 1.4.9, so ${version} will not start. Use the list format.`;
      yield { at: firstContentLine(config.source.text), message };
      return;
    }
    for (const entry of config.entries) {
      const entryProblem = versionProblem(config, project, entry.name, entrySchema(entry.name));
      if (entryProblem) {
        yield { at: entry.at, effect: isIgnored ? dropsEntry(entry) : STOPS_NODE, message: entryProblem };
        continue;
      }
      for (const { name, key } of entry.fields.entries.values()) {
        const message = versionProblem(config, project, name, fieldSchema(entry.name, name));
        if (!message) continue;
        yield {
          at: key.node ?? entry.at,
          severity: isIgnored ? 'warning' : undefined,
          effect: isIgnored ? NO_EFFECT : STOPS_NODE,
          message,
          fixes: fix('Remove the field', false, removeField(config, entry, name)),
        };
      }
    }
  },
});
