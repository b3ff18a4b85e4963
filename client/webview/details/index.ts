import { computed, effect } from '@preact/signals-core';
import type { TopologyState } from '../../../server/src/protocol';
import { edgeKey } from '../../../server/src/topology';
import { part, refill, type Content } from '../dom';
import { editor, isWhatIf, picture, selected, state } from '../model';
import { bundleDetails, linkDetails } from './link';
import { nodeDetails } from './node';
import { outageDetails } from './outage';
import { overview } from './overview';

/** Keeps the pane beside the drawing on what is selected, or on the outage, or else on the whole mesh. */
export function startDetails(): void {
  const pane = part('details', HTMLElement);
  const subject = computed(() => (isWhatIf.value ? 'outage' : selected.value.join(' ')));
  effect(() => {
    if (state.value) refill(pane, contentFor(state.value));
  });
  subject.subscribe(() => pane.scrollTo(0, 0));
  effect(() => {
    const [key, ...others] = selected.value;
    // Reading the state makes this ask again after each edit.
    const isOne = state.value !== undefined && key !== undefined && others.length === 0;
    if (isOne) editor.postMessage({ type: 'askLines', key });
  });
}

function contentFor(current: TopologyState): Content[] {
  if (isWhatIf.value) return outageDetails();
  const keys = new Set(selected.value);
  const node = picture.value.nodes.find(({ key }) => keys.has(key));
  if (node) return nodeDetails(node, current);
  const edges = picture.value.edges.filter((edge) => keys.has(edgeKey(edge)));
  const [edge] = edges;
  if (!edge) return overview(current);
  return keys.size === 1 ? linkDetails(edge, current) : bundleDetails(edges);
}
