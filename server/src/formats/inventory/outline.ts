import type { OutlineItem } from '../../core';
import type { Span } from '../../syntax';
import type { Assignment, InventoryFile } from './model';

export const variableOutline = (assignments: readonly Assignment[]): OutlineItem[] =>
  assignments.map(({ name, at, value }) => ({ name, kind: 'variable', at, whole: value.node }));

/** An editor asks for the outline after every edit, so that of a larger file has only its groups. */
const MAX_OUTLINED_STEPS = 20_000;

export function inventoryOutline({ steps }: InventoryFile): OutlineItem[] {
  const sections: (OutlineItem & { children: OutlineItem[] })[] = [];
  const latest = new Map<string, OutlineItem[]>();
  const open = (name: string, at: Span, detail?: string): OutlineItem[] => {
    const children: OutlineItem[] = [];
    sections.push({ name, at, detail, kind: 'group', children });
    latest.set(name, children);
    return children;
  };
  const add = (group: string, item: OutlineItem): void => void (latest.get(group) ?? open(group, item.at)).push(item);
  for (const step of steps) {
    if (step.type === 'group') open(step.name, step.at, step.declares ? undefined : 'vars');
    else if (step.type === 'variable') for (const item of variableOutline([step.assignment])) add(step.group, item);
    else if (step.type === 'hosts' && steps.length <= MAX_OUTLINED_STEPS)
      add(step.group, { name: step.pattern, kind: 'member', at: step.at, children: variableOutline(step.variables) });
    else if (step.type === 'child') {
      // In YAML a child is written where it is linked, so its section moves into its parent.
      const index = sections.findLastIndex(({ at }) => at.start <= step.at.start);
      const [nested] = sections[index]?.at.start === step.at.start ? sections.splice(index, 1) : [];
      add(step.parent, nested ?? { name: step.name, kind: 'group', at: step.at });
    }
  }
  return sections;
}
