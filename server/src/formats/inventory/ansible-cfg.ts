import { dirname } from 'pathe';
import { cached, pathFrom, type Source } from '../../core';
import { itemsOf, parseIni, span, type Scalar, type Span } from '../../syntax';

export interface InventoryPath {
  readonly written: string;
  readonly at: Span;
  /** Absent where it depends on the environment. */
  readonly path: string | undefined;
}

export interface AnsibleCfg {
  readonly source: Source;
  readonly inventories: readonly InventoryPath[];
  readonly mergesMappings: boolean;
}

/** A key of `[defaults]`. A `;` after a space starts a comment; a `#` and quotes are part of the value. */
function setting({ text }: Source, key: string): { value: string; start: number } | undefined {
  const lines = parseIni(text)
    .pairs.filter((pair) => pair.key.kind === 'scalar' && pair.key.text.startsWith('[defaults]'))
    .flatMap(({ value }) => itemsOf(value) as readonly Scalar[]);
  for (const line of lines) {
    const [, head, value = ''] =
      new RegExp(String.raw`^(${key}\s*[=:]\s*)(.*?)(?:\s+;.*)?$`, 'i').exec(line.text) ?? [];
    if (head !== undefined) return { value, start: line.start + head.length };
  }
  return undefined;
}

export const readAnsibleCfg: (source: Source) => AnsibleCfg = cached((source) => {
  const { value = '', start = 0 } = setting(source, 'inventory') ?? {};
  const inventories = [...value.matchAll(/[^,\s](?:[^,]*[^,\s])?/g)].map(({ 0: written, index }) => ({
    written,
    at: span(start + index, start + index + written.length),
    path: /^~|\$|\{\{/.test(written) ? undefined : pathFrom(dirname(source.path), written),
  }));
  return { source, inventories, mergesMappings: setting(source, 'hash_behaviour')?.value === 'merge' };
});
