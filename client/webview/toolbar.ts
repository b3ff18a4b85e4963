import { effect } from '@preact/signals-core';
import type { TopologyState } from '../../server/src/protocol';
import { totalsOf } from '../../server/src/topology';
import { toSvg } from '../../server/src/topology/drawing/file';
import { fileNameOf, part } from './dom';
import { ZOOM_STEP } from './input';
import {
  editor,
  faults,
  foldAgain,
  idOfMesh,
  isWhatIf,
  matches,
  opened,
  outage,
  picture,
  query,
  selected,
  setWhatIf,
  state,
} from './model';
import { canvas, focusOn, itemOf, layout, selectAndShow } from './stage';

export const search: HTMLInputElement = part('search', HTMLInputElement);
const meshList = part('mesh', HTMLSelectElement);
const whatIf = part('what-if', HTMLInputElement);
const live = part('live', HTMLInputElement);

const BUTTONS: Record<string, () => void> = {
  'zoom-in': () => canvas.zoomBy(ZOOM_STEP),
  'zoom-out': () => canvas.zoomBy(1 / ZOOM_STEP),
  fit: () => canvas.showAll(layout.value),
  refold: () => {
    foldAgain();
    canvas.showFirstView(layout.value);
  },
  'next-fault': () => selectNext(faults.value),
  export: exportSvg,
  'half-typed': () => {
    const place = state.value?.halfTyped;
    if (place) editor.postMessage({ type: 'open', place });
  },
};

/** Wires the controls above and below the drawing. */
export function startToolbar(): void {
  for (const [id, action] of Object.entries(BUTTONS)) part(id, HTMLButtonElement).addEventListener('click', action);
  search.addEventListener('input', () => {
    query.value = search.value;
    const first = itemOf(matches.value[0]);
    if (first) canvas.show(first);
  });
  search.addEventListener('keydown', ({ key }) => {
    if (key !== 'Enter' || matches.value.length === 0) return;
    selectNext(matches.value);
    if (matches.value.length === 1) focusOn(itemOf(matches.value[0]));
  });
  meshList.addEventListener('change', () => {
    const mesh = state.value?.meshes[meshList.selectedIndex];
    if (mesh) editor.postMessage({ type: 'choose', mesh });
  });
  whatIf.addEventListener('change', () => setWhatIf(whatIf.checked));
  live.addEventListener('change', () => {
    editor.postMessage(state.value?.live ? { type: 'live', isOn: live.checked } : { type: 'pair' });
  });

  effect(() => {
    if (state.value) showState(state.value);
  });
  effect(() => {
    whatIf.checked = isWhatIf.value;
    document.body.classList.toggle('what-if', isWhatIf.value);
    part('refold', HTMLElement).hidden = opened.value.length === 0;
    part('next-fault', HTMLElement).hidden = faults.value.length === 0;
    part('status', HTMLElement).textContent = statusText();
  });
}

function selectNext(keys: readonly string[]): void {
  const position = keys.findIndex((key) => selected.value.includes(key));
  const next = keys[(position + 1) % keys.length];
  if (next !== undefined) selectAndShow(next);
}

function showState(current: TopologyState): void {
  const { mesh, meshes, graph, halfTyped, canPair } = current;
  const options = meshes.map((each) => new Option(each.label, '', false, idOfMesh(each) === idOfMesh(mesh)));
  meshList.replaceChildren(...options);
  meshList.hidden = meshes.length < 2;
  const name = part('mesh-name', HTMLElement);
  name.textContent = mesh?.label ?? '';
  name.hidden = !meshList.hidden;

  live.checked = current.live?.isOn ?? false;
  part('live-label', HTMLElement).textContent = `Live: ${current.live?.label ?? 'pair a connection…'}`;
  part('live-switch', HTMLElement).hidden = !current.live && !canPair;

  const banner = part('half-typed', HTMLElement);
  banner.hidden = !halfTyped;
  if (halfTyped) {
    const where = `Line ${halfTyped.line} of ${fileNameOf(halfTyped.file)}`;
    banner.textContent = `${where} does not parse. This is the last good picture.`;
  }
  const empty = part('empty', HTMLElement);
  empty.hidden = graph.nodes.length > 0;
  empty.textContent = whyEmpty(current);
  part('export', HTMLButtonElement).disabled = graph.nodes.length === 0;
}

function whyEmpty({ graph }: TopologyState): string {
  const [gap] = graph.gaps;
  if (!gap) return 'These files define no node. "Meshwright: New…" writes one.';
  return `No node shows in what was examined. ${fileNameOf(gap.file)}, line ${gap.line}: ${gap.reason}`;
}

function statusText(): string {
  if (!state.value) return '';
  const totals = outage.value.summary || totalsOf(state.value.graph);
  return query.value.trim() === '' ? totals : `Found: ${matches.value.length}. ${totals}`;
}

function exportSvg(): void {
  if (!state.value) return;
  const { mesh, graph, live: connection } = state.value;
  const { fates, sections } = outage.value;
  const lists = sections.map(
    ({ title, entries }) => `${title} (${entries.length}): ${entries.map(({ name }) => name).join(', ')}.`,
  );
  const source = connection?.isOn ? [`Live: ${connection.label}.`] : [];
  const heading = {
    title: mesh ? `Topology of ${mesh.label}` : 'Topology',
    paragraphs: [totalsOf(graph), ...source, ...lists],
  };
  editor.postMessage({ type: 'export', svg: toSvg(picture.value, heading, fates), nodes: graph.nodes.length });
}
