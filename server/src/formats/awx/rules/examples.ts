const items = (variable: string, ...entries: readonly string[]): string =>
  `${variable}:\n${entries.map((entry) => `  - ${entry.replaceAll('\n', '\n    ')}\n`).join('')}`;

export const instances = (...entries: readonly string[]): string => items('controller_instances', ...entries);

export const groups = (...entries: readonly string[]): string => items('controller_instance_groups', ...entries);

export const templates = (...entries: readonly string[]): string => items('controller_templates', ...entries);

export const task = (module: string, options: string): string =>
  `- awx.awx.${module}:\n${options.replace(/^/gm, '    ')}\n`;

/** An instance that the control nodes dial. */
export const dialled = (hostname: string, more = ''): string =>
  `hostname: ${hostname}\nlistener_port: 27199\npeers_from_control_nodes: true${more && `\n${more}`}`;
