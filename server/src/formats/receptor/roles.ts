import { text, type Entry } from './entry';
import { entriesNamed, type ReceptorConfig } from './model';
import { WORK } from './table';

export const workTypesNamed = (config: ReceptorConfig, ...names: readonly string[]): Entry[] =>
  entriesNamed(config, ...WORK).filter((entry) => names.includes(text(entry, 'worktype').value ?? ''));

/** The work types in which AWX runs project updates. Other receptor users pick the name `local` too, for other programs. */
export const localRunners = (config: ReceptorConfig): Entry[] =>
  workTypesNamed(config, 'local').filter((entry) => text(entry, 'command').value?.includes('ansible-runner') ?? true);

export const podLaunchers = (config: ReceptorConfig): Entry[] =>
  workTypesNamed(config, 'kubernetes-runtime-auth', 'kubernetes-incluster-auth');

/** The work type that shows this file to be an AWX control node's. */
export const controlNodeWorkType = (config: ReceptorConfig): Entry | undefined =>
  localRunners(config)[0] ?? podLaunchers(config)[0];
