import { anchor, type Related, type Source } from '../../core';
import { entryOf, firstContentLine, listOf, type Span, type Value } from '../../syntax';

/** A pod spec as it is written. Without an override, the pod is all AWX's default. */
export interface Written {
  readonly source: Source;
  readonly override: Value | undefined;
}

/** The text of a field such as `spec.containers[0].name`, or else of the nearest one around it that is written. */
export function placeOfField({ source, override }: Written, field: string, message: string): Related[] {
  let [value, at]: [Value | undefined, Span] = [override, override ? anchor(override) : firstContentLine(source.text)];
  for (const [, key, name] of field.matchAll(/\[([^\]]*)\]|([^.[\]]+)/g)) {
    const entry = entryOf(value, key ?? name ?? '');
    value = entry?.value ?? listOf(value)[Number(key)];
    if (value?.node) at = anchor(value, entry?.key);
  }
  return source.text.trim() ? [{ source, at, message }] : [];
}

/** Plain data from a cluster or a pod, of which any part may be missing or of another type. */
export type Data = Readonly<Partial<Record<string, unknown>>>;

export const dataOf = (value: unknown): Data => (typeof value === 'object' && value !== null ? (value as Data) : {});

export const dataList = (value: unknown): Data[] => (Array.isArray(value) ? value.map(dataOf) : []);
