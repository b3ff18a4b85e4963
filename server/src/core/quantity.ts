import type { Value } from '../syntax';

const QUANTITY = /^([-+]?(?:\d+\.?\d*|\.\d*))(Ki|Mi|Gi|Ti|Pi|Ei|[numkMGTPE]|[eE][-+]?\d+)?$/;
const POWERS_OF_TEN: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const BINARY_SUFFIXES = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];

export interface Quantity {
  readonly amount: number;
  readonly suffix: string;
  readonly text: string;
}

/** Gives nothing for a value that Kubernetes does not take as a quantity. */
export function quantityOf(value: Value | undefined): Quantity | undefined {
  if (value?.type === 'number') return { amount: value.value, suffix: '', text: String(value.value) };
  if (value?.type !== 'string') return undefined;
  const match = QUANTITY.exec(value.value.trim());
  if (!match) return undefined;
  const [text, digits = '', suffix = ''] = match;
  // Kubernetes reads a lone "." as zero.
  const number = /\d/.test(digits) ? digits : '0';
  return { amount: scaled(number, suffix), suffix, text };
}

function scaled(number: string, suffix: string): number {
  if (suffix === '') return Number(number);
  if (BINARY_SUFFIXES.includes(suffix)) return Number(number) * 1024 ** (BINARY_SUFFIXES.indexOf(suffix) + 1);
  // Any other suffix is an exponent itself, such as "e3".
  const exponent = POWERS_OF_TEN[suffix] ?? suffix.slice(1);
  // Writing the exponent into the text avoids rounding errors, so that 1500m equals 1.5.
  return Number(`${number}e${exponent}`);
}

/** What a quantity with a wrong unit was meant to be: `512MB` and `512 mi` give `512Mi`, but as CPU `512m`. */
export function repairQuantity(text: string, resource: string | undefined): string | undefined {
  const [, digits, written] = /^\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgtpe])i?b?|cores?|cpus?)\s*$/i.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const letter = written?.toUpperCase();
  const countsBytes = resource !== 'cpu' && !resource?.includes('/');
  if (countsBytes) return letter && `${digits}${letter}i`;
  if (letter === undefined) return digits;
  // On a CPU, "M" must have meant thousandths. On a device such as a GPU, no letter makes sense.
  return resource === 'cpu' && letter === 'M' ? `${digits}m` : undefined;
}
