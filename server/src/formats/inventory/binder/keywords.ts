const words = (text: string): string[] => text.split(/\s+/);

const OF_ALL = words(`name any_errors_fatal become become_exe become_flags become_method become_user check_mode
  collections connection debugger diff environment ignore_errors ignore_unreachable module_defaults no_log port
  remote_user run_once tags throttle timeout vars sudo sudo_user`);

export const PLAY_KEYWORDS: ReadonlySet<string> = new Set([
  ...OF_ALL,
  ...words(`hosts user fact_path force_handlers gather_facts gather_subset gather_timeout max_fail_percentage order
    serial strategy validate_argspec vars_files vars_prompt pre_tasks roles tasks post_tasks handlers`),
]);

const OF_TASKS: ReadonlySet<string> = new Set([
  ...OF_ALL,
  ...words(`args async changed_when delay delegate_facts delegate_to failed_when listen loop loop_control notify poll
    register retries until when block rescue always`),
]);

/** Any other key of a task names its module. Any other key of a role's entry is a variable. */
export const isTaskKeyword = (key: string): boolean => OF_TASKS.has(key) || key.startsWith('with_');
