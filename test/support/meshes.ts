const SITES = 'berlin lisbon osaka austin nairobi lima oslo pune perth quito riga seoul'.split(' ');

const file = (name: string, ...entries: string[]) => [
  `nodes/${name}/receptor.conf`,
  [`- node:\n    id: ${name}.example.com`, '- control-service:\n    filename: /run/receptor.sock', ...entries, ''].join(
    '\n',
  ),
];
const dials = (name: string, port = 27199) => `- tcp-peer:\n    address: ${name}.example.com:${port}`;
const runs = (type: string) =>
  `- work-command:\n    worktype: ${type}\n    command: ansible-runner\n    params: worker\n    allowruntimeparams: true`;

/** A control node that dials a hop at each site, which that site's execution nodes dial. The last dials a wrong port. */
export function branchOffices(size: number): Record<string, string> {
  const sites = SITES.slice(0, Math.ceil(Math.min(size / 7, SITES.length)));
  const workers = Array.from({ length: size - sites.length - 1 }, (_, index) => {
    const site = sites[index % sites.length];
    const isLast = index === size - sites.length - 2;
    return {
      site,
      file: file(
        `${site}-exec${Math.floor(index / sites.length) + 1}`,
        dials(`${site}-hop`, isLast ? 27190 : 27199),
        runs('ansible-runner'),
      ),
    };
  });
  const groupOf = (name: string) =>
    workers.filter(({ site }) => site === name).map(({ file: [path] }) => `${path.split('/')[1]}.example.com`);
  return Object.fromEntries([
    file('control', ...sites.map((site) => dials(`${site}-hop`)), runs('local')),
    ...sites.map((site) => file(`${site}-hop`, '- tcp-listener:\n    port: 27199')),
    ...workers.map((worker) => worker.file),
    [
      'groups.yml',
      `controller_instance_groups:\n${sites.map((site) => `  - {name: ${site}, instances: [${groupOf(site).join(', ')}]}\n`).join('')}`,
    ],
  ]) as Record<string, string>;
}
