import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { condaTool } from '../../scripts/lib/tools';
import { renderedViewsOf } from '../../server/src/features';
import { nodeDisk, Workspace } from '../../server/src/workspace';
import { folderWith, readFiles, run } from '../support/folders';
import { options } from '../support/properties';
import { INCLUDED_PART, ROLE_PROJECT, templates } from '../support/templates';

const HOSTS = ['hop1.corp.test', 'exec1.corp.test', 'exec2.corp.test'];
const nameOf = (index) => `receptor${index}.conf.j2`;

test("what we claim to know of a template is what Ansible's template module writes", async () => {
  const texts = fc.sample(templates, options(40));
  const out = folderWith();
  const task = (_, index) =>
    `- template: {src: ${nameOf(index)}, dest: "${out}/{{ inventory_hostname }}-${index}", lstrip_blocks: ${index % 3 === 0}}\n`;
  const cwd = folderWith({
    ...ROLE_PROJECT,
    ...Object.fromEntries(texts.map((text, index) => [`roles/mesh/templates/${nameOf(index)}`, text])),
    'roles/mesh/templates/part.j2': INCLUDED_PART,
    'roles/mesh/tasks/main.yml': texts.map(task).join(''),
  });
  const bin = join(condaTool('ansible'), 'bin');
  const env = {
    HOME: folderWith(),
    LC_ALL: 'C.UTF-8',
    ANSIBLE_PYTHON_INTERPRETER: join(bin, 'python'),
    ANSIBLE_PIPELINING: '1',
  };
  const result = await run(join(bin, 'ansible-playbook'), ['site.yml'], { cwd, env });
  expect(result.code, result.out.slice(-3000) + result.err).toBe(0);

  const written = readFiles(out);
  const workspace = new Workspace(nodeDisk(cwd), cwd);
  let compared = 0;
  const differing = [];
  for (const [index, text] of texts.entries()) {
    const views = renderedViewsOf(workspace, join(cwd, 'roles/mesh/templates', nameOf(index)));
    const known = views.filter((view) => HOSTS.includes(view.name) && !view.isGuess && !view.text.includes('{{'));
    for (const { name, text: ours } of known) {
      const real = written.get(`${name}-${index}`);
      if (ours !== real) differing.push({ text, ours, real });
    }
    compared += known.length;
  }
  expect(
    differing.sort((a, b) => a.text.length - b.text.length),
    JSON.stringify(differing.slice(0, 3)),
  ).toEqual([]);
  console.log(`${compared} of ${texts.length * HOSTS.length} results are known in full, and equal`);
  expect(compared).toBeGreaterThan(texts.length * HOSTS.length * 0.75);
});
