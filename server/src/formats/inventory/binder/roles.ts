import { basename } from 'pathe';
import { cached, defineQuery, roleOf, sourcesOfKind, type Project, type Query } from '../../../core';
import { get, listOf, stringOf, type Value } from '../../../syntax';
import { tasksThatMayHave, usesOf } from './definitions';
import { readAnsibleFile, type AnsibleFile } from './playbook';

const nameOfEntry = (entry: Value): string | undefined => stringOf(get(entry, 'role') ?? get(entry, 'name') ?? entry);

/** The folder names of the roles that a file runs. A role may be given by a path, or with its collection. */
const rolesUsedBy = cached((file: AnsibleFile): string[] => {
  const entries = tasksThatMayHave(file, 'roles').flatMap(({ value }) => listOf(get(value, 'roles')));
  const includes = [...usesOf(file, 'include_role'), ...usesOf(file, 'import_role')].map(({ options }) => options);
  return [...entries, ...includes]
    .flatMap((entry) => nameOfEntry(entry) ?? [])
    .filter((name) => !name.includes('{{'))
    .map((name) => basename(name).replace(/^\w+\.\w+\./, ''));
});

const lacksRole: Query<boolean> = defineQuery({
  compute(project) {
    const sources = sourcesOfKind(project, 'ansible');
    const present = new Set(sources.map(({ path }) => basename(roleOf(path) ?? '')));
    return sources.some((source) => rolesUsedBy(readAnsibleFile(source)).some((name) => !present.has(name)));
  },
});

/** A role that is installed only at run time brings defaults, which may define any variable. */
export const usesAbsentRole = (project: Project): boolean => project.ask(lacksRole);
