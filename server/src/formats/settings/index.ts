import {
  anchor,
  defineFormat,
  defineRule,
  describedSchema,
  didYouMean,
  explainFault,
  fileNameOf,
  matchesRule,
  quote,
  SETTINGS_FILE,
  unknownRule,
  yamlRules,
  type Format,
  type Rule,
} from '../../core';
import { readSettingsFile, type SettingsFile } from './model';

const invalidSetting = defineRule<SettingsFile>({
  id: 'config/invalid-setting',
  severity: 'error',
  reason:
    'The key or value is not one that `.meshwright.yml` takes. It is skipped, and the other settings still apply.',
  bad: 'ignores:\n  - vendor/\n',
  good: 'ignore:\n  - vendor/\n',
  check: ({ schemaFaults }) => schemaFaults.map((fault) => explainFault(fault, 'the setting is skipped')),
});

const unknownRuleInSettings = (ruleIds: () => readonly string[]): Rule<SettingsFile> => ({
  ...unknownRule,
  *check({ ruleKeys }) {
    for (const { name, key } of ruleKeys) {
      if (ruleIds().some((id) => matchesRule(name, id))) continue;
      const { advice, fixes } = didYouMean(name, anchor(key), ruleIds());
      const next = advice ?? '"meshwright explain" lists the rules.';
      yield { at: anchor(key), message: `No rule is named ${quote(name)}, so this line has no effect. ${next}`, fixes };
    }
  },
});

/** `.meshwright.yml`. It is told the ids of all rules, since no format may import another. */
export const settingsFormat = (ruleIds: () => readonly string[]): Format =>
  defineFormat({
    kind: 'config',
    title: 'Meshwright settings',
    role: 'owner',
    exampleFile: SETTINGS_FILE,
    recognise: ({ path }) => fileNameOf(path) === SETTINGS_FILE,
    read: readSettingsFile,
    rules: [...yamlRules, invalidSetting, unknownRuleInSettings(ruleIds)],
    gaps: ({ gaps }) => gaps,
    guide: () => ({ schema: describedSchema('meshwright') }),
  });
