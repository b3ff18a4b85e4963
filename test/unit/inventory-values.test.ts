import { describe, expect, test } from 'vitest';
import { check, checkFix, diagnosticsOf, isLoud, workspaceOf } from '../support/workspace';

const onHost = (text: string) => `[hops]\nhop1 ${text}\n`;
const inVars = (text: string) => `[hops]\nhop1\n[hops:vars]\n${text}\n`;
const loudIn = (text: string, path = 'hosts.ini') => diagnosticsOf(workspaceOf({ [path]: text })).filter(isLoud);
const messagesIn = (text: string) => loudIn(text).map(({ message }) => message);

describe('an INI value that is not the text that was written', () => {
  test.each([
    ['000', 'number 0'],
    ['3.10', 'number 3.1'],
    ['"3.10"', 'number 3.1'],
    ['1e5', 'number 100000.0'],
    ['0x1F', 'a number'],
    ['1_000', 'a number'],
    ['+4930123', 'a number'],
    ['80,443', 'a list'],
    ['12J', 'complex number 12j'],
  ])('%s is read as %s', (value, words) =>
    expect(messagesIn(onHost(`build=${value}`))).toEqual([expect.stringContaining(words)]),
  );

  test.each(['a=10', 'a=-1.5', 'a=007', 'a=1.2.30', 'a=[1,2]', 'a=0.50', 'cpu_limit=1.50', 'a=8080 # web', 'a="1.10"'])(
    '%s is sound',
    (line) => expect(messagesIn(inVars(line))).toEqual([]),
  );

  test.each([
    ['hosts.ini', onHost('ansible_password=7e3')],
    ['hosts.ini', inVars('ansible_password=7000#3')],
    ['hosts.ini', inVars('snmp_community=7e55')],
    ['group_vars/all.yml', 'db_password: 7_000\n'],
  ])('a password in %s is not given away', (path, text) => {
    const [{ message, fixes, excerpt }] = loudIn(text, path);
    expect(message).toContain('is read as a number');
    expect(`${message} ${fixes[0].title} ${excerpt.text}`).not.toContain('7');
  });

  test('the fix quotes twice on a host line, and leaves a comment outside', () => {
    checkFix(onHost('pin="0000"'), 'quotes', onHost(`pin='"0000"'`), 'hosts.ini');
    checkFix(inVars('pin=0000 # lab'), 'quotes', inVars('pin="0000" # lab'), 'hosts.ini');
  });

  test('a backslash in quotes is an escape under :vars', () => {
    expect(messagesIn(inVars(String.raw`folder='C:\temp'`))).toEqual([expect.stringContaining('escape')]);
    expect(messagesIn(inVars(String.raw`folder='C:\\temp'`))).toEqual([]);
    expect(messagesIn(inVars(String.raw`banner="One\nTwo"`))).toEqual([]);
  });
});

describe('pasted characters in INI', () => {
  test.each([
    [onHost('ansible_port=\u201c22\u201d ansible_user=\u2018awx\u2019'), 'curly quote'],
    [onHost('note=\u201ctwo words\u201d'), 'Curly quotes'],
    [onHost('ansible_host=192.0.2.1\u00a0ansible_user=awx'), 'no-break space'],
    ['[hops]\nhop1\u00a0ansible_host=192.0.2.1\n[hops:vars]\n', 'no-break space'],
    [inVars('site=dmz\u200b'), 'zero-width space'],
    [inVars('note=\u201ctwo words\u201d'), 'curly quote'],
  ])('%j gets one finding', (text, words) => expect(messagesIn(text)).toEqual([expect.stringContaining(words)]));

  test.each([
    'note=It\u2019s',
    'note=Bonjour tout le monde\u00a0!',
    'note="\u201cx\u201d"',
    'note=\u201cLab\u201d is ours',
  ])('%j is meant', (line) => expect(messagesIn(inVars(line))).toEqual([]));

  test('the fix mends the whole line', () =>
    checkFix(
      onHost('ansible_user=\u201ca\u201d b=\u2018c\u2019'),
      'plain',
      onHost(`ansible_user="a" b='c'`),
      'hosts.ini',
    ));
});

describe("kubespray's ranges", () => {
  const cluster = (lines: string) =>
    `#- hosts.ini\n[kube_control_plane]\ncp1\n[etcd]\ncp1\n[kube_node]\ncp1\n#- group_vars/all.yml\n${lines}\n`;

  test('the fix clears the host bits', () =>
    checkFix(
      cluster('kube_pods_subnet: 10.201.0.1/15'),
      '10.200',
      '#- group_vars/all.yml\nkube_pods_subnet: 10.200.0.0/15\n',
    ));

  test('an IPv6 range counts only where IPv6 is on', () => {
    const range = 'kube_pods_subnet_ipv6: fd00:1::1:8/112';
    check(cluster(range));
    check(cluster(`ipv6_stack: true\n${range}\n#${' '.repeat(22)}${'^'.repeat(15)} error: Write fd00:1::1:0/112`));
  });
});
