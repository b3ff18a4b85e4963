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
