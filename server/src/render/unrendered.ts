import {
  cached,
  isHelmTemplate,
  templatedYamlOf,
  templateLogicGap,
  templateLogicIn,
  type Gap,
  type Source,
} from '../core';
import { lineEnd, scalarAt, span, type Span } from '../syntax';

/** The gap of a manifest whose shape is known only once Helm or Jinja has rendered it. */
export const unrenderedGap: (source: Source) => Gap | undefined = cached((source) => {
  const helmAction = helmActionIn(source);
  if (helmAction) {
    const reason = 'Helm templating decides what it holds, so its settings are not checked.';
    return { at: helmAction, cause: 'template', reason };
  }
  const logic = templateLogicIn(source);
  return logic && templateLogicGap(logic);
});

/** An action inside a quoted or block string hides only that string. Vault's annotations have such actions too. */
function helmActionIn(source: Source): Span | undefined {
  const { text } = source;
  if (!isHelmTemplate(text)) return undefined;
  for (const { 0: opening, index } of text.matchAll(/\{\{[^{}\n]{0,40}/g)) {
    if (!isHelmTemplate(opening)) continue;
    const holder = scalarAt(templatedYamlOf(source), index);
    if (!holder || holder.style === 'plain') return span(index, lineEnd(text, index));
  }
  return undefined;
}

/** The values of a top-level key, found by their lines. This serves where a template or a fault spoils the tree. */
export function topLevelValues(text: string, key: 'apiVersion' | 'kind'): string[] {
  const lines = text.matchAll(new RegExp(String.raw`^${key}:[ \t]*["']?([^\s"']*)`, 'gm'));
  return [...lines].map(([, value = '']) => value);
}
