import { gather } from '../../../core';
import { listOf, stringOf, type Value } from '../../../syntax';
import { selects, termsOf, type Term } from '../binder/patterns';
import { hostsOf, type Host, type Inventory } from '../build';

/** Nothing for a regular expression that only Python can read. */
function hostsOfTerm({ groups, hosts }: Inventory, term: Term): Set<Host> | undefined {
  if (selects(term, '') === undefined) return undefined;
  const ownGroups = [...groups.values()].filter(({ name }) => selects(term, name));
  // A plain name means a host only where no group has it.
  const isGroupName = term.kind === 'name' && ownGroups.length > 0;
  const named = isGroupName ? [] : [...hosts.values()].filter(({ name }) => selects(term, name));
  return new Set([...gather(ownGroups, hostsOf), ...named]);
}

/** The hosts that a play's `hosts` selects. It gives none for a pattern with a template or a subscript. */
export function hostsSelectedBy(inventory: Inventory, pattern: Value | undefined): Host[] {
  const texts = (pattern?.type === 'list' ? listOf(pattern) : [pattern]).map(
    (each) => stringOf(each) ?? '{{ unknown }}',
  );
  const terms = texts.flatMap((text) =>
    termsOf(text).map((term) => {
      const isOpen = term.kind === 'computed' || text.charAt(term.end) === '[';
      return { sign: text.charAt(term.start - 1), hosts: isOpen ? undefined : hostsOfTerm(inventory, term) };
    }),
  );
  if (terms.some(({ hosts }) => !hosts)) return [];
  const adding = terms.filter(({ sign }) => sign !== '!' && sign !== '&');
  const start = adding.length > 0 ? gather(adding, ({ hosts }) => hosts ?? []) : inventory.hosts.values();
  const isKept = (host: Host): boolean =>
    terms.every(({ sign, hosts }) => (sign === '!' ? !hosts?.has(host) : sign !== '&' || hosts?.has(host)));
  return [...new Set(start)].filter(isKept);
}
