import type { OutlineItem } from '../../core';
import type { Span } from '../../syntax';
import type { Assignment, InventoryFile } from './model';

const variableItem = ({ name, at, value }: Assignment): OutlineItem => ({
  name,
  kind: 'variable',
  at,
  whole: value.node,
});

export const variableOutline = (assignments: readonly Assignment[]): OutlineItem[] => assignments.map(variableItem);

/** An editor asks for the outline after every edit, so that of a larger file has only its groups. */
const MAX_OUTLINED_STEPS = 20_000;

export function inventoryOutline({ steps }: InventoryFile): OutlineItem[] {
  const sections: OutlineItem[] = [];
  const latestItems = new Map<string, OutlineItem[]>();
  const open = (name: string, at: Span, detail?: string): OutlineItem[] => {
    const children: OutlineItem[] = [];
    sections.push({ name, at, detail, kind: 'group', children });
    latestItems.set(name, children);
    return children;
  };
  const add = (group: string, item: OutlineItem): void => {
    const items = latestItems.get(group) ?? open(group, item.at);
    items.push(item);
  };

  const showsHosts = steps.length <= MAX_OUTLINED_STEPS;
  for (const step of steps) {
    if (step.type === 'group') {
      open(step.name, step.at, step.declares ? undefined : 'vars');
    } else if (step.type === 'variable') {
      add(step.group, variableItem(step.assignment));
    } else if (step.type === 'hosts' && showsHosts) {
      add(step.group, { name: step.pattern, kind: 'member', at: step.at, children: variableOutline(step.variables) });
    } else if (step.type === 'child') {
      // In YAML a child is written where it is linked, so its section moves into its parent.
      add(step.parent, takeSectionAt(sections, step.at) ?? { name: step.name, kind: 'group', at: step.at });
    }
  }
  return sections;
}

/** Removes and returns the section that starts at this place, if there is one. */
function takeSectionAt(sections: OutlineItem[], { start }: Span): OutlineItem | undefined {
  const index = sections.findLastIndex(({ at }) => at.start <= start);
  if (sections[index]?.at.start !== start) return undefined;
  return sections.splice(index, 1)[0];
}
