import { basename } from 'pathe';
import {
  anchor,
  defineFormat,
  defineRule,
  describedSchema,
  didYouMean,
  explainFault,
  matchesRule,
  quote,
  SETTINGS_FILE,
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

const unknownRule = (ruleIds: () => readonly string[]): Rule<SettingsFile> => ({
  id: 'config/unknown-rule',
  severity: 'warning',
  reason: 'No rule has this id or prefix, so the line has no effect. `meshwright explain` lists the rules.',
  bad: 'rules:\n  receptor/no-backends: off\n',
  good: 'rules:\n  receptor/no-backend: off\n',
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
export const configFormat = (ruleIds: () => readonly string[]): Format =>
  defineFormat({
    kind: 'config',
    role: 'owner',
    exampleFile: SETTINGS_FILE,
    recognise: ({ path }) => basename(path) === SETTINGS_FILE,
    read: readSettingsFile,
    rules: [...yamlRules, invalidSetting, unknownRule(ruleIds)],
    guide: () => ({ schema: describedSchema('meshwright') }),
  });
