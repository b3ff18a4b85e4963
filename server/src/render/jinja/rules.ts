import type { RuleInfo } from '../../core';

const withCondition = (tag: string): string =>
  `#- templates/receptor.conf.j2\n- node:\n    id: {{ inventory_hostname }}\n- control-service:\n    service: control\n${tag}\n- tcp-listener:\n    port: 27199\n{% endif %}\n`;

export const brokenTemplate: RuleInfo = {
  id: 'syntax/invalid-template',
  severity: 'error',
  reason: 'The file is a template that Jinja cannot read, so the task that renders it fails.',
  bad: withCondition('{% if listens and %}'),
  good: withCondition('{% if listens %}'),
};

export const indentedTag: RuleInfo = {
  id: 'syntax/indented-tag',
  severity: 'error',
  reason:
    'Ansible drops the line break after a Jinja tag, but keeps the spaces before it. They push the next line to the right, and the result is no YAML. Start such tags at the margin, or turn `lstrip_blocks` on.',
  bad: withCondition('    {% if listens %}\n    filename: /run/receptor.sock'),
  good: withCondition('{% if listens %}\n    filename: /run/receptor.sock'),
};

export const templateTooCostly: RuleInfo = {
  id: 'limit/template',
  severity: 'warning',
  reason: 'Rendering this template for all its hosts takes more steps, or gives more text, than Meshwright allows.',
  bad: withCondition('{% if range(100000000) %}'),
  good: withCondition('{% if range(100) %}'),
};

export const TEMPLATE_RULES: readonly RuleInfo[] = [brokenTemplate, indentedTag, templateTooCostly];
