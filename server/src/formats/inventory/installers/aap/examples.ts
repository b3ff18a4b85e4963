/** An inventory for the RPM installer, with these variables on its execution node and these further sections. */
export function rpmExample(workerVariables: string, moreSections?: string): string {
  const worker = `exec1 ${workerVariables}`.trim();
  const sections = ['[automationcontroller]\ncontrol1 peers=exec1', `[execution_nodes]\n${worker}`];
  if (moreSections) sections.push(moreSections);
  return `${sections.join('\n\n')}\n\n[all:vars]\npg_host=db.example.com\n`;
}

/** An inventory for the containerized installer, with its settings on this group. */
export const containerizedExample = (group: string): string =>
  `[automationgateway]\ngateway1\n\n[${group}:vars]\nredis_mode=standalone\ngateway_pg_host=db.example.com\n`;

/** A controller and an execution node for the containerized installer, with these variables on both. */
export const containerizedMesh = (variables: string): string =>
  `[automationcontroller]\ncontrol1\n\n[execution_nodes]\nexec1\n\n${containerizedExample('all')}${variables}\n`;
