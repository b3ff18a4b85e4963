import { RE2JS, RE2JSSyntaxException } from 're2js';

/** Compiles a pattern as Go does. Gives the reason where it is not valid. */
export function compile(pattern: string): ((subject: string) => boolean) | string {
  try {
    const compiled = RE2JS.compile(pattern);
    return (subject) => compiled.matcher(subject).find();
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return error.getDescription();
    throw error;
  }
}

/** Replaces each match by what is made of its groups. Nothing for a bad pattern or an empty match, where engines differ. */
export function replaceAll(
  pattern: string,
  subject: string,
  replace: (groups: string[]) => string,
): string | undefined {
  if (typeof compile(pattern) === 'string') return undefined;
  const matcher = RE2JS.compile(pattern).matcher(subject);
  let result = '';
  let done = 0;
  while (matcher.find()) {
    if (matcher.start() === matcher.end()) return undefined;
    const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, index) => matcher.group(index) ?? '');
    result += subject.slice(done, matcher.start()) + replace(groups);
    done = matcher.end();
  }
  return result + subject.slice(done);
}
