// What a user sees and does in the topology's panel.
import type { Frame } from 'playwright-core';

type Text = string | RegExp;

export function topologyPage(frame: Frame) {
  const node = (name: string) =>
    frame.locator('#drawing .node').filter({ has: frame.locator('.name').getByText(name, { exact: true }) });
  return {
    frame,
    node,
    details: frame.locator('#details'),
    status: (text: Text) => frame.locator('#status').filter({ hasText: text }).waitFor(),
    detailsSay: (text: Text) => frame.locator('#details').filter({ hasText: text }).waitFor(),
    isSelected: (name: string) => node(name).and(frame.locator('.selected')).waitFor(),
    press: (name: string) => frame.getByRole('button', { name, exact: true }).click(),
    measure: () => frame.locator('#picture').evaluate(measureDrawing),
  };
}

/** Runs in the page, and gives what is on the screen, in its pixels. */
function measureDrawing(svg: SVGSVGElement) {
  const view = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll('text')];
  const sizes = texts.map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a);
  const outOfView = [...svg.querySelectorAll('.node, .edge')].filter((item) => {
    const { left, top, right, bottom } = item.getBoundingClientRect();
    return left < view.left || top < view.top || right > view.right || bottom > view.bottom;
  });
  const spilling = [...svg.querySelectorAll<SVGTextElement>('.node > text')].filter((text) => {
    const outline = text.parentElement.querySelector('path');
    const { x, y, width, height } = text.getBBox();
    // The box of a text is taller than its letters.
    const rows = [y + 2, y + height - 2];
    return [x - 2, x + width + 2].some((end) => rows.some((row) => !outline.isPointInFill(new DOMPoint(end, row))));
  });
  return {
    width: view.width,
    smallestText: Math.min(...sizes),
    nodes: svg.querySelectorAll('.node').length,
    faults: [...svg.querySelectorAll('.node.troubled > .name')].map((name) => name.textContent),
    outOfView: outOfView.map((item) => item.textContent),
    spilling: spilling.map((text) => text.textContent),
  };
}
