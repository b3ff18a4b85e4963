import { expect, test } from 'vitest';
import { diagnosticsOf, workspaceOf } from '../support/workspace';

const rulesIn = (tasks: string) => diagnosticsOf(workspaceOf({ 'tasks.yml': tasks })).map(({ rule }) => rule);

test('a rename gets advice only where the new name is known', () => {
  const rename = (name: string) => `- awx.awx.instance_group:\n    name: lab\n    new_name: "${name}"\n`;
  expect(rulesIn(rename('edge'))).toEqual(['awx/advice']);
  expect(rulesIn(rename('{{ item.new_name | default(omit) }}'))).toEqual([]);
});

test('an instance that each run makes and removes gets no advice on a second run', () => {
  const task = (state: string) => `- awx.awx.instance:\n    hostname: "{{ scratch }}"\n    node_state: ${state}\n`;
  expect(rulesIn(task('deprovisioning'))).toEqual(['awx/advice']);
  expect(rulesIn(task('installed') + task('deprovisioning'))).toEqual([]);
});
