import type { Value } from '../syntax';

const QUANTITY = /^([-+]?(?:\d+\.?\d*|\.\d*))(Ki|Mi|Gi|Ti|Pi|Ei|[numkMGTPE]|[eE][-+]?\d+)?$/;
const DECIMAL: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

export interface Quantity {
  readonly amount: number;
  readonly suffix: string;
  readonly text: string;
}

/** Nothing for what Kubernetes does not take as a quantity. */
export function quantityOf(value: Value | undefined): Quantity | undefined {
  if (value?.type === 'number') return { amount: value.value, suffix: '', text: String(value.value) };
  const [text, digits, suffix = ''] = (value?.type === 'string' && QUANTITY.exec(value.value.trim())) || [];
  if (text === undefined || digits === undefined) return undefined;
  const number = /\d/.test(digits) ? digits : '0';
  if (suffix.endsWith('i'))
    return { amount: Number(number) * 1024 ** ('KMGTPE'.indexOf(suffix.charAt(0)) + 1), suffix, text };
  // Scaling in the text keeps 1500m equal to 1.5.
  return { amount: Number(`${number}e${DECIMAL[suffix] ?? (suffix.slice(1) || 0)}`), suffix, text };
}

/** What a quantity with a wrong unit was meant to be: `512MB` and `512 mi` give `512Mi`, but as CPU `512m`. */
export function repairQuantity(text: string, resource: string | undefined): string | undefined {
  const [, digits, written] = /^\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgtpe])i?b?|cores?|cpus?)\s*$/i.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const letter = written?.toUpperCase();
  const countsBytes = resource !== 'cpu' && !resource?.includes('/');
  if (countsBytes) return letter && `${digits}${letter}i`;
  if (letter === undefined) return digits;
  // Only a CPU comes in thousandths, and nothing that is counted comes in millions.
  return resource === 'cpu' && letter === 'M' ? `${digits}m` : undefined;
}
