import fc from 'fast-check';

const GROUPS = ['web', 'db', 'Zulu', 'g10', 'g9', 'eu-west', 'all', 'ungrouped'];
const PLAIN_HOSTS = ['web1', 'web2', 'db1.example.com', 'büro', '192.0.2.7', 'solo'];
const HOSTS = [
  ...PLAIN_HOSTS,
  'web1:2222',
  'web[1:3]',
  'n[01:10:4]:22',
  'r[a:c]-[8:9]',
  'x[3:1]',
  '2001:db8::1',
  'old_:22',
  'k[:2]:22',
  'v[y:B]',
];
const NAMES = ['a', 'b', 'rack', 'ansible_port', 'ansible_host', 'groups'];
const INI_VALUES = [
  ...[
    '1',
    '007',
    '0x1F',
    '1_000',
    '1.10',
    '1e3',
    '-5',
    '.5',
    'True',
    'false',
    'None',
    'text',
    '',
    '10.0.0.1',
    '80,443',
    '1+2j',
    '3j',
    '...',
  ],
  ...[
    '"quoted text"',
    "'1'",
    '"\'1\'"',
    '"[1, \'a\', (2,)]"',
    '"{\'k\': {1: None}}"',
    '"[a, b]"',
    '"{{ x }}"',
    "r'a\\n'",
    '"\'a\\tb\'"',
    '"b\'x\'"',
    'a=b',
    '80#c',
    'é😀',
  ],
];
const YAML_VALUES = [
  ...[
    '1',
    '0644',
    '089',
    '0o17',
    '22:22',
    '80:80',
    '1.10',
    '1e3',
    '1.0e+3',
    '-.5',
    'yes',
    'y',
    'Off',
    '~',
    '',
    'text',
    '2024-01-15',
    '2024-1-5',
  ],
  ...[
    '2024-01-15 10:00:00.5 +2',
    '"a\\tb"',
    "'it''s'",
    '[1, a, [no]]',
    '{k: {2: x}}',
    '"{{ x }}"',
    '!unsafe "{{ x }}"',
    '!unsafe [a, 5]',
    '!!str 5',
    'a # c',
    'é😀',
  ],
];
const INI_SLIPS = [
  ...[
    '[web:var]',
    '[a b]',
    '[web',
    '[web] ; c',
    '[nowhere:vars]',
    '[web:children]\nnowhere',
    '[web:children]\nweb',
    '[db:children]\nall',
    '[web:vars]\na: 1',
  ],
  ...[
    '[web]\nh a = b',
    '[web]\nh ; c',
    '[web]\nh a="b',
    '[web]\nh a={{ b }}',
    '[web]\nh[1-3]',
    '[web]\nh[01:100]',
    '[web]\nh[c:a]',
    '[web]\nh[1:3:0]',
    '[web]\nh:',
    '[web]\n---',
  ],
  ...['[web]\nh a={{1}}', '[web]\n[web:vars]\nansible_group_priority=high', '[web]\nh a=b\\'],
];
const YAML_SLIPS = [
  ...[
    'bad:\n  hosts:\n    - a',
    'bad:\n  hosts:\n    101:',
    'bad:\n  hosts:\n    h: 192.0.2.1',
    'bad:\n  vars: [a]',
    'bad:\n  vars:\n    a: {{ b }}',
    'bad:\n\thosts:',
  ],
  ...[
    'bad:\n  vars:\n    a: !nope b',
    'bad:\n  vars:\n    a: *nope',
    'bad:\n  vars:\n    a: &x 1\n    b: &x 2',
    '---\nbad:',
    'bad:\n  vars:\n    a: =',
    'bad:\n  vars:\n    a: "b',
  ],
  ...[
    'bad:\n  vars:\n    a: 2024-13-45',
    'bad:\n  children:\n    bad:',
    'bad:\n  children:\n    other: [a]',
    'no:\n  hosts:',
    'bad:\n  hosts:\n    h[1:]:',
    'bad:\n  vars:\n    a: b: c',
  ],
];
const VARS_SLIPS = ['a=1\n', '- a\n', 'a: [\n', 'a: {{ b }}\n'];

const pick = <T>(choices: T[]) => fc.constantFrom(...choices);
const few = <T>(item: fc.Arbitrary<T>, maxLength = 3, minLength = 0) => fc.array(item, { minLength, maxLength });
const sometimes = (slips: string[]) =>
  fc.integer({ min: 0, max: 99 }).chain((roll) => (roll % 4 === 0 ? pick(slips) : fc.constant('')));
const variables = (values: string[]) => few(fc.tuple(pick(NAMES), pick(values)));
const indented = (lines: string[]) => lines.map((line) => `  ${line}`);

/** A group, whose children come later in GROUPS, so that only a slip makes a cycle. */
const group = (values: string[]) =>
  fc.nat(GROUPS.length - 1).chain((index) =>
    fc.record({
      name: fc.constant(GROUPS[index]),
      hosts: few(fc.tuple(pick(HOSTS), variables(values))),
      children: index < 5 ? few(pick(GROUPS.slice(index + 1, 6)), 2) : fc.constant([]),
      vars: variables(values),
      priority: pick(['', '', '', '10']),
    }),
  );

const ini = fc
  .tuple(few(group(INI_VALUES), 4, 1), sometimes(INI_SLIPS), pick(['\n', '\n', '\r\n']))
  .map(([groups, slip, eol]) => {
    const sections = groups.flatMap(({ name, hosts, children, vars, priority }) => [
      [
        `[${name}:vars] # c`,
        ...vars.map(([key, value]) => `${key} = ${value}`),
        ...(priority ? [`ansible_group_priority=${priority}`] : []),
      ],
      [`[${name}:children]`, ...children],
      [
        `[${name}]`,
        '; note',
        ...hosts.map(([host, own]) => [host, ...own.map(([key, value]) => `${key}=${value}`)].join(' ')),
      ],
      children.map((child) => `[${child}]`),
    ]);
    return `${[...sections.flat(), slip].join('\n')}\n`.replaceAll('\n', eol);
  });

const yamlVariables = (pairs: string[][]) => pairs.map(([key, value]) => `${key}: ${value}`);

const yaml = fc.tuple(few(group(YAML_VALUES), 4, 1), sometimes(YAML_SLIPS)).map(([groups, slip]) => {
  const lines = groups.flatMap(({ name, hosts, children, vars, priority }) => [
    `${name}:`,
    ...indented(['children:', ...indented(children.map((child) => `${child}:`))]),
    ...indented([
      'hosts:',
      ...indented(hosts.flatMap(([host, own]) => [`"${host}":`, ...indented(yamlVariables(own))])),
    ]),
    ...indented([
      'vars:',
      ...indented([...yamlVariables(vars), ...(priority ? [`ansible_group_priority: ${priority}`] : [])]),
    ]),
  ]);
  return `---\n${[...lines, slip].join('\n')}\n`;
});

const varsFile = fc.tuple(
  pick(['', 'inventory/', 'plays/']),
  fc.oneof(
    pick([...GROUPS, 'eu_west'].map((name) => `group_vars/${name}`)),
    pick(PLAIN_HOSTS.map((name) => `host_vars/${name}`)),
  ),
  pick(['.yml', '.yaml', '.vars', '/10.yml', '/9', '/sub/a.yaml']),
  variables(YAML_VALUES),
);

const layouts = fc.oneof(
  fc
    .tuple(pick(['hosts.ini', 'hosts', 'inventory/lab.ini']), ini)
    .map(([source, text]) => ({ source, files: { [source]: text } })),
  fc
    .tuple(pick(['hosts.yml', 'hosts', 'inventory/lab.yaml']), yaml)
    .map(([source, text]) => ({ source, files: { [source]: text } })),
  fc.tuple(ini, yaml, ini).map(([first, second, third]) => ({
    source: 'inventory',
    files: {
      'inventory/10.ini': first,
      'inventory/9.yml': second,
      'inventory/eu/a': third,
    },
  })),
);

const PRECEDENCE = [
  ...['all_inventory', 'groups_inventory', 'all_plugins_inventory'],
  ...['all_plugins_play', 'groups_plugins_inventory', 'groups_plugins_play'],
];

const setting = (section: string, key: string, variable: string, values: fc.Arbitrary<string>) =>
  fc.record({ value: values, isInEnvironment: fc.boolean() }).map((given) => ({ section, key, variable, ...given }));

const settings = fc.uniqueArray(
  fc.oneof(
    setting(
      'defaults',
      'force_valid_group_names',
      'ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS',
      pick(['always', 'silently', 'ignore']),
    ),
    setting(
      'defaults',
      'precedence',
      'ANSIBLE_PRECEDENCE',
      fc.shuffledSubarray(PRECEDENCE, { minLength: 4 }).map((steps) => steps.join(', ')),
    ),
    setting(
      'defaults',
      'yaml_valid_extensions',
      'ANSIBLE_YAML_FILENAME_EXT',
      pick(['.yaml, .yml, .vars', '.yml', 'yaml, .yml']),
    ),
    setting('defaults', 'hash_behaviour', 'ANSIBLE_HASH_BEHAVIOUR', pick(['merge', 'replace'])),
    setting('defaults', 'duplicate_dict_key', 'ANSIBLE_DUPLICATE_YAML_DICT_KEY', pick(['error', 'ignore'])),
    setting('defaults', 'playbook_dir', 'ANSIBLE_PLAYBOOK_DIR', pick(['plays', 'inventory'])),
    setting('defaults', 'vars_plugins_enabled', 'ANSIBLE_VARS_ENABLED', pick(['', 'ansible.builtin.host_group_vars'])),
    setting(
      'inventory',
      'enable_plugins',
      'ANSIBLE_INVENTORY_ENABLED',
      pick(['yaml, ini', 'auto, ansible.builtin.yaml']),
    ),
  ),
  { selector: ({ key }) => key, maxLength: 3 },
);

/** An ansible.cfg that names the source, and the environment, each with its share of the settings. */
function configured(source: string, given) {
  const linesOf = (name: string) =>
    given.filter((each) => each.section === name && !each.isInEnvironment).map(({ key, value }) => `${key} = ${value}`);
  const lines = ['[defaults]', `inventory = ${source}`, ...linesOf('defaults'), '[inventory]', ...linesOf('inventory')];
  const variables = given.filter((each) => each.isInEnvironment).map(({ variable, value }) => [variable, value]);
  return { config: `${lines.join('\n')}\n`, env: Object.fromEntries(variables) };
}

/** Files, the source to give to `-i`, and the environment. About a third have a slip that Ansible refuses. */
export const inventories = fc
  .tuple(layouts, few(varsFile, 7), fc.nat(39), pick(VARS_SLIPS), settings)
  .map(([{ source, files }, vars, roll, slip, given]) => {
    const { config, env } = configured(source, given);
    return {
      source,
      env,
      files: {
        ...files,
        ...((given.length > 0 || source === 'inventory') && { 'ansible.cfg': config }),
        ...Object.fromEntries(
          vars.map(([base, name, ending, pairs]) => [base + name + ending, `${yamlVariables(pairs).join('\n')}\n`]),
        ),
        ...(roll === 7 && { 'group_vars/all/broken.yml': slip }),
      },
    };
  });
