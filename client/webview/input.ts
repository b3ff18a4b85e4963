import { centreOf, type Point } from '../../server/src/topology/drawing/geometry';
import { keysOf, type Item } from '../../server/src/topology/drawing/svg';
import { isWhatIf, openLine, select, toggle, unfold } from './model';
import { canvas, focusOn, itemAt, itemOf, items, layout, svg } from './stage';

export const ZOOM_STEP = 1.25;
const PAN_STEP = 80;
const ARROWS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Makes the drawing answer to the mouse and the keyboard. */
export function listen(search: HTMLInputElement): void {
  svg.addEventListener('click', ({ target }) => click(itemAt(target)));
  svg.addEventListener('dblclick', ({ target }) => {
    const item = itemAt(target);
    if (item && item.type !== 'fold' && !isWhatIf.value) openLine(keysOf(item)[0]);
  });
  document.addEventListener('keydown', (event) => {
    const isTyping = event.target === search || event.target instanceof HTMLSelectElement;
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = event.key === '/' ? () => search.focus() : actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

function click(item: Item | undefined): void {
  if (!item) return select([]);
  if (item.type === 'fold') return open(item);
  select(keysOf(item));
  if (isWhatIf.value) toggle(keysOf(item));
}

function open(item: Item): void {
  const keys = keysOf(item);
  if (item.type !== 'fold') return openLine(keys[0]);
  unfold(keys);
  focusOn(itemOf(keys[0]));
}

function actionFor({ key, shiftKey, target }: KeyboardEvent): (() => void) | undefined {
  if (key === '+' || key === '=') return () => canvas.zoomBy(ZOOM_STEP);
  if (key === '-') return () => canvas.zoomBy(1 / ZOOM_STEP);
  if (key === '0') return () => canvas.showAll(layout.value);
  if (key === 'Escape') return () => select([]);

  const item = itemAt(target);
  const arrow = ARROWS[key];
  // In the details, the arrow keys scroll.
  const isInDetails = target instanceof Element && target.closest('#details') !== null;
  if (arrow && item && !shiftKey) return () => step(item, arrow);
  if (arrow && !isInDetails) return () => canvas.panBy(-PAN_STEP * arrow.x, -PAN_STEP * arrow.y);
  if (item && key === 'Enter') return () => open(item);
  if (item && key === ' ') return () => switchOff(item);
  return undefined;
}

function switchOff(item: Item): void {
  if (item.type === 'fold') return open(item);
  select(keysOf(item));
  toggle(keysOf(item));
}

/** Moves to the nearest item in a direction. One that lies straight ahead counts as nearer than one to the side. */
function step(from: Item, direction: Point): void {
  const start = centreOf(from);
  function distanceTo(item: Item): number {
    const { x, y } = centreOf(item);
    const ahead = (x - start.x) * direction.x + (y - start.y) * direction.y;
    const aside = Math.abs((x - start.x) * direction.y + (y - start.y) * direction.x);
    return ahead > 4 ? ahead + 2 * aside : Infinity;
  }
  const nearest = items.value.reduce((best, item) => (distanceTo(item) < distanceTo(best) ? item : best));
  if (distanceTo(nearest) === Infinity) return;
  select(nearest.type === 'fold' ? [] : keysOf(nearest));
  focusOn(nearest);
}
