import fc from 'fast-check';

/** A role with variables at each level that Ansible has. Templates are added to it. */
export const ROLE_PROJECT = {
  'ansible.cfg': '[defaults]\ninventory = hosts.ini\n',
  'hosts.ini': `[hops]
hop1.corp.test port=2222 site=berlin
[workers]
exec2.corp.test flag=yes
exec1.corp.test level=of-host-line
[mesh:children]
hops
workers
[mesh:vars]
word=Mixed-Case
[all:vars]
ansible_connection=local
`,
  'group_vars/all.yml': 'level: of-all\nplay_level: lost\nratio: 1.5\nempty:\n',
  'group_vars/workers.yml': `level: of-workers\nuplinks: "{{ groups['hops'] }}"\naddress: "{{ inventory_hostname_short }}:{{ port }}"\n`,
  'host_vars/exec2.corp.test.yml': 'level: of-host\nport: "8443"\n',
  'roles/mesh/defaults/main.yml': `port: 27199
flag: false
level: of-defaults
uplinks: []
address: none
names: [b, A, c, a]
peers:
  - {host: hop1, port: 1, tls: true}
  - {host: hop2, port: 2, tags: [x, [y]]}
work: {local: {command: run}, other: 2}
`,
  'roles/mesh/vars/main.yml': 'role_level: of-role\nparameter: lost\n',
  'site.yml': `- hosts: mesh
  gather_facts: false
  vars: {play_level: of-play, role_level: lost}
  roles:
    - {role: mesh, parameter: of-entry}
`,
};

const from = (text) => fc.constantFrom(...text.trim().split(/\s*;\s*/));
const format = (pattern: string, ...parts) =>
  fc
    .tuple(...parts)
    .map((values) => values.reduce<string>((text, value) => text.replace('§', () => String(value)), pattern));

const { text, number, list, condition } = fc.letrec<Record<string, string>>((tie) => {
  const [text, number, list, condition] = ['text', 'number', 'list', 'condition'].map((name) => tie(name));
  const either = (...choices) => fc.oneof({ maxDepth: 3, depthIdentifier: 'expression' }, ...choices);
  return {
    text: either(
      from(`level; play_level; role_level; parameter; word; address; inventory_hostname; ansible_host; 'a b'; "x\\ny";
        peers[0].host; peers[-1]['host']; work.local.command; site | default('none'); empty | d('e', true);
        hostvars['hop1.corp.test'].site; hostvars[inventory_hostname].level; work.get('absent', 'got')`),
      format(
        '(§)§',
        text,
        from(`| upper; | lower; | trim; | comment; .upper(); .strip(); [1:]; [:-2]; | replace('o', '0'); | to_json;
        | regex_replace('([a-e])-?', '<\\\\1>'); | indent(2); | indent(3, true); .split('-')[0]; | mandatory; * 2`),
      ),
      format('((§) ~ (§))', text, fc.oneof(text, number, condition)),
      format("(§) | join(', ')", list),
      format("'-'.join(§)", list),
      format('((§) if (§) else (§))', text, condition, text),
      format("(§) | ternary('on', 'off')", condition),
      format('(§) | string', fc.oneof(number, list)),
    ).map((each) => `(${each})`),
    number: either(
      from("7; 0x10; -3; port | int; peers[1].port; '12' | int; ratio | int; work | length"),
      format('((§) § (§))', number, from('+; -; *'), number),
      format('((§) § 3)', number, from('//; %')),
      format('(§) | length', fc.oneof(list, text)),
    ),
    list: either(
      from(`names; uplinks; group_names; groups['mesh']; groups.all; ['p', 'q']; work | list; work.keys() | list;
        peers | map(attribute='host') | list; peers | selectattr('tls', 'defined') | map(attribute='host') | list;
        peers | rejectattr('port', 'eq', 1) | map(attribute='host') | list; peers[1].tags | flatten;
        peers | sort(attribute='port') | map(attribute='x', default='d') | list; work | dict2items | map(attribute='key') | list;
        groups.workers | map('extract', hostvars, 'level') | list; work | combine({'z': 1}) | list`),
      format(
        '(§) §',
        list,
        from(`| sort; | unique; [1:]; | select('match', '[a-h]') | list; | reject('search', '1') | list;
        | map('upper') | list; | difference(['a', inventory_hostname]) | map('lower') | sort; | union(['z']) | map('lower') | sort`),
      ),
      format('((§) + (§))', list, list),
      format("(§) | split('-')", text),
    ).map((each) => `(${each})`),
    condition: either(
      from(`flag | bool; site is defined; absent is undefined; empty is none; 'workers' in group_names; 'tls' in peers[1];
        port is string; port is number; work is mapping; uplinks is iterable; word.startswith('Mix'); ratio > 1; names is contains('A')`),
      format('(§) § (§)', number, from('==; !=; <; >='), number),
      format('(§) § (§)', text, from('==; <; in; not in'), text),
      format('(§) in (§)', text, list),
      format('(§) is §', number, from('even; odd')),
      format('(§) § (§)', condition, from('and; or'), condition),
      format('not (§)', fc.oneof(condition, list, text)),
    ),
  };
});

const space = fc.constantFrom('', '', ' ', '\n', '\n', '  \n', '\n  ', '\n\n');
const tag = (content) =>
  format(
    '§{%§ § §%}§',
    space,
    fc.constantFrom('', '', '', '-', '+'),
    typeof content === 'string' ? fc.constant(content) : content,
    fc.constantFrom('', '', '', '-', '+'),
    space,
  );
const sequence = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
const printed = (expression) => format('{{ § }}', expression);

const { body } = fc.letrec<Record<string, string>>((tie) => {
  const body = tie('body');
  const statement = fc.oneof(
    { maxDepth: 2, depthIdentifier: 'statement' },
    sequence(
      space,
      fc.oneof(
        printed(fc.oneof(text, number, list, condition)),
        from('key: value; {{ empty }}; {{ ratio * 2 }}; {{ work }}; {{- level -}}; {# note #}; {#- note -#}'),
      ),
      space,
    ),
    sequence(
      tag(format('if §', condition)),
      body,
      tag(format('elif §', fc.oneof(condition, list))),
      body,
      tag('else'),
      body,
      tag('endif'),
    ),
    sequence(
      tag(format('for each in § if each != "b"', list)),
      from('{{ loop.index }}{{ each }}; {{ each }}{{ "," if not loop.last }}'),
      body,
      tag('else'),
      body,
      tag('endfor'),
    ),
    sequence(tag('for key, value in work.items()'), fc.constant('{{ key }}={{ value }}'), tag('endfor')),
    sequence(tag(format('set level = §', text)), body),
    sequence(tag('set block'), body, tag('endset'), fc.constant('<{{ block }}>')),
    sequence(
      tag('macro show(a, b=2)'),
      fc.constant('{{ a }}/{{ b }}'),
      tag('endmacro'),
      printed(format('show(§)', text)),
    ),
    sequence(
      tag('set total = namespace(sum=0)'),
      tag('for n in range(1, 4)'),
      tag('set total.sum = total.sum + n'),
      tag('endfor'),
      fc.constant('{{ total.sum }}'),
    ),
    sequence(fc.constant('{% raw %}'), space, fc.constant('{% x %}'), space, fc.constant('{% endraw %}'), space),
    tag("include 'part.j2'"),
  );
  return { body: fc.array(statement, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('')) };
});

export const INCLUDED_PART = 'part of {{ level }}\n';

/** Templates of a receptor.conf in their first lines, and of anything at all below. */
export const templates = format(
  '§- node:\n    id: {{ inventory_hostname }}\n- control-service:\n§\nend\n',
  fc.constantFrom('', '', '#jinja2: lstrip_blocks: True\n', '#jinja2: trim_blocks: False, lstrip_blocks: True\n'),
  body,
);
