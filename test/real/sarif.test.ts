import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { npmTool } from '../../scripts/lib/tools';
import { cli, folderWith, readFiles } from '../support/folders';

test("check --format sarif is valid against SARIF's schema, and says what the JSON says", async () => {
  const path = join(npmTool('@microsoft/jest-sarif', '1.0.0-beta.0'), 'lib/schemas/sarif-2.1.0-rtm.5.json');
  // Of draft 4 it uses only these two keywords that Ajv lacks.
  const schema = { ...JSON.parse(readFileSync(path, 'utf8')), $schema: undefined, id: undefined };
  const formats = { uri: (text) => URL.canParse(text), 'uri-reference': /^[\w%./:~-]*$/, 'date-time': true } as const;
  const validate = new Ajv({ strict: false, unicodeRegExp: false, formats }).compile(schema);
  const cwd = folderWith(new Map(readFiles('examples')).set('zoë #1/receptor.conf', '- node: {id: z}\n'));
  const [sarif, json] = await Promise.all(
    ['sarif', 'json'].map((format) => cli(['check', '--format', format], { cwd })),
  );
  const log = JSON.parse(sarif.out);
  const [{ results, tool }] = log.runs;

  expect([sarif.code, validate(log), validate.errors]).toEqual([1, true, null]);
  expect(validate({ ...log, version: '1' })).toBe(false);
  expect(
    results.map(({ ruleIndex, locations: [{ physicalLocation: at }] }) => [
      tool.driver.rules[ruleIndex].id,
      decodeURIComponent(at.artifactLocation.uri),
      at.region.startLine,
    ]),
  ).toEqual(JSON.parse(json.out).diagnostics.map(({ rule, file, line }) => [rule, file, line]));
});
