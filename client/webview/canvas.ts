import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from 'd3-zoom';
import { centreOf, grown, type Point, type Rectangle, type Size } from '../../server/src/topology/drawing/geometry';
import { firstViewOf, scaleToFit } from '../../server/src/topology/drawing/first-view';
import type { Layout } from '../../server/src/topology/drawing/layout';

const READABLE_SCALE = 0.7;

/** Pans and zooms a drawing. */
export class Canvas {
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.03, 4]).clickDistance(4);
  /** Until the user moves it, the view follows the drawing and the size of the panel. */
  isMoved = false;

  constructor(
    private readonly svg: SVGSVGElement,
    stage: SVGGElement,
  ) {
    this.behaviour.on('zoom', ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      stage.setAttribute('transform', transform.toString());
      this.isMoved ||= Boolean(sourceEvent);
    });
    select(svg).call(this.behaviour).on('dblclick.zoom', null);
  }

  get frame(): Size {
    return { width: this.svg.clientWidth, height: this.svg.clientHeight };
  }

  showFirstView(layout: Layout): void {
    const { centre, scale } = firstViewOf(layout, this.frame);
    this.lookAt(centre, scale);
    this.isMoved = false;
  }

  /** Shows the whole drawing, however small that makes it. */
  showAll(layout: Layout): void {
    const scale = scaleToFit(layout, this.frame);
    if (scale >= 1) return this.showFirstView(layout);
    this.lookAt({ x: layout.width / 2, y: layout.height / 2 }, scale);
    this.isMoved = true;
  }

  zoomBy(factor: number): void {
    this.isMoved = true;
    this.behaviour.scaleBy(select(this.svg), factor);
  }

  panBy(x: number, y: number): void {
    const { k } = zoomTransform(this.svg);
    this.isMoved = true;
    this.behaviour.translateBy(select(this.svg), x / k, y / k);
  }

  /** Moves only if the area is out of sight, or too small to read. */
  show(area: Rectangle): void {
    const transform = zoomTransform(this.svg);
    if (transform.k < READABLE_SCALE) {
      this.lookAt(centreOf(area), 1);
      this.isMoved = true;
      return;
    }
    const { x, y, width, height } = grown(area, 4);
    const dx = shiftToHold(transform.applyX(x), transform.applyX(x + width), this.frame.width);
    const dy = shiftToHold(transform.applyY(y), transform.applyY(y + height), this.frame.height);
    if (dx !== 0 || dy !== 0) this.panBy(dx, dy);
  }

  private lookAt({ x, y }: Point, scale: number): void {
    const { width, height } = this.frame;
    // Lines are sharper on whole pixels.
    const left = Math.round(width / 2 - x * scale);
    const top = Math.round(height / 2 - y * scale);
    this.behaviour.transform(select(this.svg), zoomIdentity.translate(left, top).scale(scale));
  }
}

/** How far a stretch must move to lie between 0 and `length`, with some of what is around it. */
function shiftToHold(start: number, end: number, length: number): number {
  const spare = Math.min(60, length / 8);
  if (start < 0) return spare - start;
  return end > length ? length - spare - end : 0;
}
