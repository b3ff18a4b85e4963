import { computed, effect, signal, untracked, type ReadonlySignal } from '@preact/signals-core';
import { grown, type Size } from '../../server/src/topology/drawing/geometry';
import { layOutToFit, type Layout } from '../../server/src/topology/drawing/layout';
import { rectangle } from '../../server/src/topology/drawing/markup';
import { drawing, itemsOf, keysOf, type Item } from '../../server/src/topology/drawing/svg';
import { Canvas } from './canvas';
import { part } from './dom';
import { fewMatches, matches, meshId, opened, outage, picture, select, selected } from './model';
import { createMeasure } from './theme';

export const svg: SVGSVGElement = part('picture', SVGSVGElement);
export const canvas: Canvas = new Canvas(svg, part('stage', SVGGElement));
const content = part('drawing', SVGGElement);
const rings = part('rings', SVGGElement);

const measure = createMeasure();
const frame = signal<Size>(canvas.frame);
/** A node that was selected while it was folded. It stays drawn until another such is selected. */
const pulledOut = signal<readonly string[]>([]);

export const layout: ReadonlySignal<Layout> = computed(() =>
  layOutToFit(picture.value, {
    frame: frame.value,
    measure,
    opened: new Set(opened.value),
    wanted: new Set([...pulledOut.value, ...fewMatches.value]),
  }),
);

export const items: ReadonlySignal<readonly Item[]> = computed(() => itemsOf(layout.value));

export function itemAt(target: EventTarget | null): Item | undefined {
  const holder = target instanceof Element ? target.closest<SVGElement>('[data-item]') : null;
  return holder ? items.peek()[Number(holder.dataset.item)] : undefined;
}

function elementOf(item: Item): SVGElement | null {
  return content.querySelector<SVGElement>(`[data-item="${items.peek().indexOf(item)}"]`);
}

export function focusOn(item: Item | undefined): void {
  if (!item) return;
  elementOf(item)?.focus({ preventScroll: true });
  canvas.show(item);
}

/** The item that draws a node or a link, or else the fold that hides it. */
export function itemOf(key: string | undefined): Item | undefined {
  const holders = items.peek().filter((item) => key !== undefined && keysOf(item).includes(key));
  return holders.find(({ type }) => type !== 'fold') ?? holders[0];
}

/** Selects a node or a link, and brings it out of its fold and into view. */
export function selectAndShow(key: string): void {
  if (itemOf(key)?.type === 'fold') pulledOut.value = [key];
  select([key]);
  const item = itemOf(key);
  if (item) canvas.show(item);
}

export function startStage(): void {
  new ResizeObserver(() => {
    const { width, height } = canvas.frame;
    const hasChanged = width !== frame.value.width || height !== frame.value.height;
    // A panel that is hidden has no size.
    if (hasChanged && width > 0 && height > 0) frame.value = { width, height };
  }).observe(svg);

  let drawnMesh = '';
  effect(() => {
    const isAnotherMesh = meshId.value !== drawnMesh;
    drawnMesh = meshId.value;
    const current = layout.value;
    if (isAnotherMesh || !canvas.isMoved) canvas.showFirstView(current);
  });
  effect(() => {
    draw();
    untracked(mark);
  });
  effect(mark);
}

function draw(): void {
  const hadFocus = document.hasFocus() && content.contains(document.activeElement);
  // Every name in it is escaped.
  content.innerHTML = drawing(layout.value, outage.value.fates);
  const titles = new Map(picture.value.nodes.map(({ key, title }) => [key, title]));
  for (const element of content.querySelectorAll<SVGElement>('[data-item]')) {
    const item = itemAt(element);
    element.setAttribute('role', 'button');
    element.tabIndex = -1;
    // A node has its description from the drawing.
    if (item && item.type !== 'node') element.prepend(tooltip(describe(item, titles)));
  }
  const item = itemOf(selected.peek()[0]) ?? items.value[0];
  if (hadFocus && item) elementOf(item)?.focus({ preventScroll: true });
}

function tooltip(text: string): Element {
  const title = document.createElementNS(svg.namespaceURI, 'title');
  title.textContent = text;
  return title;
}

function describe(item: Exclude<Item, { type: 'node' }>, titles: ReadonlyMap<string, string>): string {
  if (item.type === 'fold') return `Unfold ${item.keys.length} more`;
  const { edges, label } = item.bundle;
  const nameOf = (keys: readonly string[]): string => {
    const distinct = new Set(keys);
    return distinct.size === 1 ? (titles.get(keys[0] ?? '') ?? '') : `${distinct.size} nodes`;
  };
  const ends = `${nameOf(edges.map(({ from }) => from))} → ${nameOf(edges.map(({ to }) => to))}`;
  return [ends, ...label].join(', ');
}

/** Shows the selection and the search. A ring stands off from its node, so it cannot be taken for an outline. */
function mark(): void {
  const all = items.value;
  const chosen = new Set(selected.value);
  const found = new Set(matches.value);
  const holds = (item: Item, keys: ReadonlySet<string>): boolean => keysOf(item).some((key) => keys.has(key));
  // The Tab key stops only once in the drawing.
  const stop = itemOf(selected.value[0]) ?? all[0];
  for (const element of content.querySelectorAll<SVGElement>('[data-item]')) {
    const item = itemAt(element);
    if (!item) continue;
    element.classList.toggle('selected', holds(item, chosen));
    element.classList.toggle('found', holds(item, found));
    element.tabIndex = item === stop ? 0 : -1;
  }
  const ringed = all.filter((item) => item.type !== 'wire' && holds(item, chosen));
  rings.innerHTML = ringed.map((item) => rectangle(grown(item, 2.5), 8)).join('');
}
