import { placeKey, quote, type Fact } from '../../core';
import type { MeshFinding } from '../model';
import { changing, here, see } from './helpers';

export interface Setting {
  readonly nodeName: string;
  readonly isOn: Fact<boolean>;
}

/**
 * Of two nodes that must agree on a feature, one has turned it off with a setting such as `receptor_disable_tls`.
 * That line is the fault, and is reported once, however many other nodes it parts from.
 */
export function optedOut(feature: string, outcome: string, [first, second]: readonly [Setting, Setting]): MeshFinding {
  const [off, on] = first.isOn.value ? [second, first] : [first, second];
  return {
    ...here(off.isOn),
    once: `${feature} off ${placeKey(off.isOn)}`,
    message: `${quote(off.isOn.setting)} turns ${feature} off on ${quote(off.nodeName)}, but ${quote(on.nodeName)} has it on, so ${outcome}. Give both the same value.`,
    related: see(on.isOn, `${quote(on.nodeName)} has ${feature} on`),
    fixes: changing(off.isOn, true, `Turn ${feature} on`),
  };
}
