import type { Project } from '../../core';
import { get } from '../../syntax';
import { entriesIn, removes } from './as-code';
import type { AwxEntry } from './model';

const hasGeneratedName = ({ options }: AwxEntry): boolean => get(options, 'hostname')?.type === 'unknown';

/** A file that makes instances under generated names and removes such instances too may never meet one twice. */
export function isShortLived(entry: AwxEntry, project: Project): boolean {
  if (!hasGeneratedName(entry)) return false;
  const generated = entriesIn(entry.source, project).filter(hasGeneratedName);
  return generated.some(removes) && !generated.every(removes);
}
