/** What an entry configures. `user`: anything that names instance groups, such as a template. */
export type Subject = 'instance' | 'instance_group' | 'user';

const COLLECTION = /^(?:awx\.awx|ansible\.(?:controller|platform|tower))(?:\.|$)/;
const USERS = /^(?:job_template|inventory|organization|schedule|job_launch|role|workflow_job_template(?:_node)?)$/;
const VARIABLES: readonly (readonly [RegExp, Subject])[] = [
  [/^(?:configure_)?(?:controller|tower)_instance_groups(?:_(\w+))?$/, 'instance_group'],
  [/^(?:configure_)?controller_instances(?:_(\w+))?$/, 'instance'],
  [
    /^(?:configure_)?(?:(?:controller|aap)_(?:templates|inventories|organizations|schedules|launch_jobs|roles|workflows)|job_templates)(?:_(\w+))?$/,
    'user',
  ],
];

/** Text without any of these has nothing of ours. */
export const TELLING: RegExp = /instance_group|controller_instances|\binstance\s*:|pod_spec_override/;

export const isAwxCollection = (name: string): boolean => COLLECTION.test(name);

/** A task's key as a module's short name. */
export const moduleOf = (key: string): string => key.replace(COLLECTION, '').replace(/^tower_/, '');

export const subjectOfModule = (module: string): Subject | undefined =>
  module === 'instance' || module === 'instance_group' ? module : USERS.test(module) ? 'user' : undefined;

/** A configuration role's variable, and the suffix that sets it apart from the lists that it is joined with. */
export function variableOf(name: string): { subject: Subject; suffix: string | undefined } | undefined {
  for (const [pattern, subject] of VARIABLES) {
    const match = pattern.exec(name);
    if (match) return { subject, suffix: match[1] };
  }
  return undefined;
}
