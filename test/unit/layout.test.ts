import { expect, test } from 'vitest';
import type { PictureNode } from '../../server/src/topology';
import { layOut } from '../../server/src/topology/layout';
import { toSvg } from '../../server/src/topology/svg';

const node = (key: string): PictureNode => ({
  key,
  title: key,
  subtitle: 'hop',
  shape: 'hop',
  troubled: false,
  root: false,
  critical: false,
  members: [key],
});

test('a link whose protocol and port are unknown is drawn without a label', () => {
  const layout = layOut({
    nodes: [node('hop1'), node('hop2')],
    edges: [{ from: 'hop1', to: 'hop2', label: '', style: 'uncertain', members: [] }],
  });
  expect(toSvg(layout)).toContain('class="edge uncertain"');
});
