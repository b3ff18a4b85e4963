/** What an entry configures. A group consumer is a job template, or anything else that names instance groups. */
export type Subject = 'instance' | 'instance_group' | 'group_consumer';

const COLLECTION = /^(?:awx\.awx|ansible\.(?:controller|platform|tower))(?:\.|$)/;
const GROUP_CONSUMERS =
  /^(?:job_template|inventory|organization|schedule|job_launch|role|workflow_job_template(?:_node)?)$/;
const VARIABLES: readonly (readonly [RegExp, Subject])[] = [
  [/^(?:configure_)?(?:controller|tower)_instance_groups(?:_(\w+))?$/, 'instance_group'],
  [/^(?:configure_)?controller_instances(?:_(\w+))?$/, 'instance'],
  [
    /^(?:configure_)?(?:(?:controller|aap)_(?:templates|inventories|organizations|schedules|launch_jobs|roles|workflows)|job_templates)(?:_(\w+))?$/,
    'group_consumer',
  ],
];

/** A text with none of these words need not be parsed. */
export const MENTIONS_AWX: RegExp = /instance_group|controller_instances|\binstance\s*:|pod_spec_override/;

/** The options of a group that list its instances. */
export const MEMBER_OPTIONS: readonly string[] = ['instances', 'policy_instance_list'];

/** The groups that every AWX has. */
export const BUILT_IN_GROUPS: readonly string[] = ['default', 'controlplane'];

export const isAwxCollection = (name: string): boolean => COLLECTION.test(name);

/** A task's key as a module's short name. */
export const moduleOf = (key: string): string => key.replace(COLLECTION, '').replace(/^tower_/, '');

export function subjectOfModule(module: string): Subject | undefined {
  if (module === 'instance' || module === 'instance_group') return module;
  return GROUP_CONSUMERS.test(module) ? 'group_consumer' : undefined;
}

/** A configuration role's variable, and the suffix that sets it apart from the lists that it is joined with. */
export function variableOf(name: string): { subject: Subject; suffix: string | undefined } | undefined {
  for (const [pattern, subject] of VARIABLES) {
    const match = pattern.exec(name);
    if (match) return { subject, suffix: match[1] };
  }
  return undefined;
}
