import { readerRule, type ReaderRule, type RuleInfo } from '../../../core';

const ONLY_WARNS = 'Ansible then only warns, and runs with the hosts above the line, or with none.';

export const badHeader: ReaderRule = readerRule({
  id: 'inventory/bad-header',
  severity: 'error',
  reason: `A header is \`[group]\`, \`[group:vars]\` or \`[group:children]\`, with no spaces, and only a \`#\` comment after it. ${ONLY_WARNS}`,
  bad: '[hops]\nhop1\n\n[hops:var]\nansible_user=awx\n',
  good: '[hops]\nhop1\n\n[hops:vars]\nansible_user=awx\n',
});

export const badLine: ReaderRule = readerRule({
  id: 'inventory/bad-line',
  severity: 'error',
  reason: `A host line is split into words as by a shell, and each word after the host must be \`name=value\`. A line under \`:vars\` needs a \`=\`, and one under \`:children\` is a group's name. ${ONLY_WARNS}`,
  bad: '[hops]\nhop1 ansible_host=192.0.2.10 ; spare\n',
  good: '[hops]\nhop1 ansible_host=192.0.2.10 # spare\n',
});

export const badRange: ReaderRule = readerRule({
  id: 'inventory/bad-range',
  severity: 'error',
  reason: `A range is \`[start:end]\` or \`[start:end:step]\`, of two numbers or two letters. With a leading zero both ends have the same length. ${ONLY_WARNS}`,
  bad: '[workers]\nexec[01-04]\n',
  good: '[workers]\nexec[01:04]\n',
});

export const textLost: ReaderRule = readerRule({
  id: 'inventory/text-lost',
  severity: 'warning',
  reason:
    'On a host line an unquoted `#` ends the line even inside a word, and an unquoted backslash is dropped. Ansible says nothing.',
  bad: '[windows]\nwin1 ansible_user=EXAMPLE\\deploy\n',
  good: "[windows]\nwin1 ansible_user='EXAMPLE\\deploy'\n",
});

export const yamlInIniFile: ReaderRule = readerRule({
  id: 'inventory/yaml-in-ini-file',
  severity: 'error',
  reason:
    'Ansible tries its YAML reader only on files that end in `.yml`, `.yaml`, `.json` or nothing. Any other file is read as INI.',
  bad: '#- hosts.ini\nall:\n  hosts:\n    hop1:\n',
  good: '#- hosts.yml\nall:\n  hosts:\n    hop1:\n',
});

export const nameNotAString: ReaderRule = readerRule({
  id: 'inventory/name-not-a-string',
  severity: 'error',
  reason:
    'YAML reads an unquoted `101` as a number and `no` as a boolean, and Ansible refuses either as the name of a host or group.',
  bad: '#- hosts.yml\nall:\n  hosts:\n    101:\n',
  good: '#- hosts.yml\nall:\n  hosts:\n    "101":\n',
});

export const varsNotAMapping: ReaderRule = readerRule({
  id: 'inventory/vars-not-a-mapping',
  severity: 'error',
  reason:
    'A file in `group_vars` or `host_vars` is YAML or JSON, even beside an INI inventory. Anything but a mapping stops Ansible.',
  bad: '#- group_vars/all\nansible_user=awx\n',
  good: '#- group_vars/all\nansible_user: awx\n',
});

export const hostLimit: ReaderRule = readerRule({
  id: 'limit/hosts',
  severity: 'warning',
  reason:
    'A range expands to more hosts than Meshwright reads: they are left out, and the rest is checked. Or a file has too many hosts or variables, too long a line, or groups nested too deeply, to be checked at all.',
  bad: '[workers]\nexec[1:999999]\n',
  good: '[workers]\nexec[1:999]\n',
});

/** The reader finds this at the top level, and the schema below it. */
export const wrongShapeInfo: RuleInfo = {
  id: 'inventory/wrong-shape',
  severity: 'error',
  reason:
    "Groups, hosts and variables are all keys of mappings. `hosts` cannot be a list, and a host's value is a mapping of its variables, not its address.",
  bad: '#- hosts.yml\nall:\n  hosts:\n    - hop1\n',
  good: '#- hosts.yml\nall:\n  hosts:\n    hop1:\n',
};

/** The faults that the readers meet on their way. */
export const syntaxRules: readonly ReaderRule[] = [
  badHeader,
  badLine,
  badRange,
  textLost,
  yamlInIniFile,
  nameNotAString,
  varsNotAMapping,
  hostLimit,
];
