import type { OutageSection } from '../../../server/src/topology';
import { button, element, type Content } from '../dom';
import { outage, toggle } from '../model';
import { linkTo, list } from './parts';

export function outageDetails(): Content[] {
  const { sections } = outage.value;
  if (sections.length === 0) {
    return [element('p', '', 'Click a node or a link to switch it off, and see what that cuts off.')];
  }
  const isHarmless = sections.every(({ fate }) => fate === 'off');
  return [...sections.map(sectionOf), ...(isHarmless ? [element('p', '', 'No other node is cut off.')] : [])];
}

function sectionOf({ title, fate, entries }: OutageSection): HTMLElement {
  const names = entries.map(({ key, name }) => {
    if (key === undefined) return name;
    return fate === 'off' ? switchOn(key, name) : linkTo(key);
  });
  return element('section', fate ?? '', element('h3', '', `${title} (${entries.length})`), list(names));
}

function switchOn(key: string, name: string): HTMLElement {
  const undo = button('', () => toggle([key]), `${name} ×`);
  undo.title = 'Switch on again';
  return undo;
}
