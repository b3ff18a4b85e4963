const SECRET_WORD = String.raw`(?:pass(?:word|wd|phrase)?s?|pwd?|secrets?|tokens?|(?:api|access|private|secret|license)_?key|credentials?|auth(?:orization)?|extraheader)`;
const SECRET_NAME = new RegExp(
  String.raw`(?:^|[^a-z])${SECRET_WORD}(?![a-z])(?!.?(?:file|path|name|dir)\b)|(?:password|passwd|token|secret)$|^vault_`,
  'i',
);
const ASSIGNMENT = /([\w.-]+)["']?\s*[=:]\s*(?=\S)/g;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/**
 * Hides what follows a secret's name on a line, and the password of a URL, keeping every column in place.
 * All the rest of the line goes: on a faulty line nobody can tell where the value ends.
 * `nameOfValue` is the name that goes with a key `value`, as in a pod's `env`.
 */
export function maskSecrets(line: string, nameOfValue = ''): string {
  const hide = (text: string): string => text.replace(/\S/g, '•');
  const open = line.replace(/(?<=:\/\/[^/\s:@]*:)[^/\s@]+(?=@)/g, hide);
  for (const match of open.matchAll(ASSIGNMENT)) {
    const end = match.index + match[0].length;
    const name = match[1] === 'value' ? nameOfValue : (match[1] ?? '');
    // A template names where the secret is kept, and is often what the finding is about.
    if (isSecretName(name) && !/^["']?\{\{/.test(open.slice(end))) return open.slice(0, end) + hide(open.slice(end));
  }
  return open;
}
