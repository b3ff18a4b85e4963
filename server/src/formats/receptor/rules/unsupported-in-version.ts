import { defineRule, fix, NO_EFFECT, quote, STOPS_NODE, type Rule, type Schema } from '../../../core';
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
    const complaint = (name: string, { 'x-since': since, 'x-until': until }: Schema = {}): string | undefined => {
      if (since && isBefore(config, project, since)) {
        return `${quote(name)} came with receptor ${since}, so ${version} will not start. Upgrade, or remove it.`;
      }
      if (!until || isBefore(config, project, until)) return undefined;
      return `Receptor dropped ${quote(name)} in ${until}, and ${isIgnored ? 'ignores it' : 'will not start with it'}. ${INSTEAD[name] ?? 'Remove it.'}`;
    };
    if (config.layout === 'mapping' && config.entries.length > 0 && isBefore(config, project, '1.4.9')) {
      const message = `The mapping format came with receptor 1.4.9, so ${version} will not start. Use the list format.`;
      yield { at: firstContentLine(config.source.text), message };
      return;
    }
    for (const entry of config.entries) {
      const message = complaint(entry.name, entrySchema(entry.name));
      if (message) yield { at: entry.at, effect: isIgnored ? dropsEntry(entry) : STOPS_NODE, message };
      for (const { name, key } of message ? [] : entry.fields.entries.values()) {
        const about = complaint(name, fieldSchema(entry.name, name));
        if (!about) continue;
        yield {
          at: key.node ?? entry.at,
          severity: isIgnored ? 'warning' : undefined,
          effect: isIgnored ? NO_EFFECT : STOPS_NODE,
          message: about,
          fixes: fix('Remove the field', false, removeField(config, entry, name)),
        };
      }
    }
  },
});
