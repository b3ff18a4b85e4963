import { runInNewContext } from 'node:vm';

/** The entries of an inventory folder that Ansible's settings tell it to skip. */
export interface IgnoredNames {
  /** Plain endings, such as `.bak` and `~`. A setting replaces the default list whole. */
  readonly extensions: readonly string[];
  /** Python's regular expressions, which may match anywhere in a name. */
  readonly patterns: readonly string[];
}

export const IGNORED_BY_DEFAULT: IgnoredNames = {
  extensions: ['.pyc', '.pyo', '.swp', '.bak', '~', '.rpm', '.md', '.txt', '.rst', '.orig', '.cfg', '.retry'],
  patterns: [],
};

const ALWAYS_IGNORED = /^\.|^(?:group_vars|host_vars|vars_plugins)$/;

/** Python spells these signs differently. The rest of what a pattern for file names needs is the same in JavaScript. */
const TRANSLATIONS = new Map([
  ['\\A', '^'],
  ['\\Z', '$'],
  ['(?P<', '(?<'],
  ['{,', '{0,'],
]);

const FILTER = 'names.filter((name) => !pattern.test(name))';
const MAX_MILLISECONDS = 1000;

/** The names that Ansible reads. They are unknown where a pattern is not valid, or takes too long to match. */
export function namesRead(names: readonly string[], { extensions, patterns }: IgnoredNames): string[] | undefined {
  const hasIgnoredEnding = (name: string): boolean => extensions.some((ending) => name.endsWith(ending));
  const candidates = names.filter((name) => !ALWAYS_IGNORED.test(name) && !hasIgnoredEnding(name));
  if (patterns.length === 0) return candidates;

  const translated = patterns.join('|').replace(/\\.|\(\?P<|\{,/g, (sign) => TRANSLATIONS.get(sign) ?? sign);
  try {
    // The pattern may come from a stranger's repository, and only a script can be given a time limit.
    const inputs = { names: candidates, pattern: new RegExp(translated) };
    return runInNewContext(FILTER, inputs, { timeout: MAX_MILLISECONDS }) as string[];
  } catch {
    return undefined;
  }
}
