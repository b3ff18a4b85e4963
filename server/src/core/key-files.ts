import { fileNameOf } from './folders';
/** A file with such a name is never opened. The public half of a key pair is named after it, and is no secret. */
export function isPrivateKey(path: string): boolean {
  const name = fileNameOf(path);
  if (/\.key$|^id_|priv.*\.pem$/i.test(name)) return true;
  return /key.*\.pem$/i.test(name) && !/pub/i.test(name);
}
