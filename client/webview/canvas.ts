import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from 'd3-zoom';
import type { Layout, Point } from '../../server/src/topology/layout';

/** Below this the text cannot be read, so a first view shows a part instead. */
const READABLE = 0.6;
const LARGEST_FIT = 1.2;

/** Pans and zooms a drawing. */
export class Canvas {
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.03, 4]).clickDistance(4);
  /** Until the user moves it, the view follows the picture and the window. */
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

  /** With `focus`, no smaller than can be read, and around that point if not all fits. */
  fit({ width, height }: Layout, focus?: Point): void {
    const { clientWidth, clientHeight } = this.svg;
    const whole = Math.min(LARGEST_FIT, clientWidth / width, clientHeight / height);
    const scale = focus ? Math.max(whole, Math.min(READABLE, clientWidth / width)) : whole;
    const y = focus && height * scale > clientHeight ? focus.y : height / 2;
    if (scale > 0)
      this.behaviour.transform(
        select(this.svg),
        zoomIdentity
          .translate(clientWidth / 2, clientHeight / 2)
          .scale(scale)
          .translate(-width / 2, -y),
      );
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

  /** Moves only if the point is out of sight, or too small to read. */
  show({ x, y }: Point): void {
    const transform = zoomTransform(this.svg);
    const [left, top] = transform.apply([x, y]);
    const isInside = left > 60 && top > 30 && left < this.svg.clientWidth - 60 && top < this.svg.clientHeight - 30;
    if (isInside && transform.k >= READABLE - 0.1) return;
    this.isMoved = true;
    this.behaviour.scaleTo(select(this.svg), Math.max(transform.k, 0.8));
    this.behaviour.translateTo(select(this.svg), x, y);
  }
}
