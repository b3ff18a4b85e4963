// Pictures and narrow lists leave out the domain that all names share.

/** An address and a bare name have no domain, so they have no say in it. */
const hasDomain = (name: string): boolean => name.includes('.') && !name.includes(':') && !/^[\d.]+$/.test(name);

export function withoutDomain(name: string, domain: string): string {
  const isInDomain = domain !== '' && name.endsWith(domain) && name !== domain;
  return isInDomain ? name.slice(0, -domain.length) : name;
}

/** The domain with its leading dot, or an empty text. Without it, the names still differ, also from those beside them. */
export function sharedDomain(names: readonly string[], namesBeside: readonly string[] = []): string {
  const dotted = names.filter(hasDomain);
  const [first] = dotted;
  if (first === undefined || dotted.length === 1) return '';

  const all = new Set([...names, ...namesBeside]);
  for (let dot = first.indexOf('.', 1); dot !== -1; dot = first.indexOf('.', dot + 1)) {
    const domain = first.slice(dot);
    if (!dotted.every((name) => name.endsWith(domain))) continue;
    const shortNames = new Set([...all].map((name) => withoutDomain(name, domain)));
    const staysDistinct = shortNames.size === all.size;
    const isTopLevel = domain.lastIndexOf('.') === 0;
    // A name such as `a.example` misleads, where only `.com` is shared.
    const leavesDots = dotted.some((name) => withoutDomain(name, domain).includes('.'));
    return staysDistinct && !(isTopLevel && leavesDots) ? domain : '';
  }
  return '';
}
