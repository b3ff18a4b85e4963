import { propertyOf, type Schema } from '../../core';
import { variablesSchema } from '../schema-path';
import { escape, keyProposal, nameProposal, valueProposals, type Proposal } from './proposals';
import type { CompletionRequest } from './request';

/** What the lines of a section hold: `[web]` has hosts, `[web:vars]` variables and `[web:children]` groups. */
type SectionKind = 'hosts' | 'vars' | 'children';

export function iniProposals(request: CompletionRequest): Proposal[] {
  const { source, guide, word, before, after } = request;
  const isAfterColonInHeader = /^\s*\[[^:\]]+:$/.test(before);
  if (isAfterColonInHeader) return valueProposals({ enum: ['vars', 'children'] });

  const section = sectionKindAt(source.text, word.start);
  const isKey = startsVariable(section, before);
  const equals = isKey && !after.startsWith('=') ? '=' : '';
  const names = request
    .offers({ path: section, isKey, chain: [] })
    .filter(({ label }) => !isKey || !isSetIn(before, label))
    .map((offer) => nameProposal(offer, escape(offer.label) + equals, isKey));

  const variables = variablesSchema(guide) ?? {};
  const assignedVariable = /(\w+)\s*=\s*$/.exec(before)?.[1];
  if (assignedVariable !== undefined) {
    const values = valueProposals(propertyOf(variables, assignedVariable) ?? {});
    return [...values.map(withPythonBoolean), ...names];
  }
  if (isKey) return [...knownKeys(variables, before, equals), ...names];

  const opensHeader = /^\s*\[$/.test(before);
  if (!opensHeader) return names;
  const groups = knownKeys(guide.schema, before, '').map((proposal) => ({ ...proposal, detail: 'group' }));
  return [...groups, ...names];
}

function sectionKindAt(text: string, offset: number): SectionKind {
  const sectionStart = Math.max(0, text.lastIndexOf('\n[', offset));
  const header = /^[ \t]*\[[^\]\n]*\]/m.exec(text.slice(sectionStart, offset))?.[0] ?? '';
  if (header.endsWith(':vars]')) return 'vars';
  return header.endsWith(':children]') ? 'children' : 'hosts';
}

/** Whether a variable's name may follow this start of a line. */
function startsVariable(section: SectionKind, before: string): boolean {
  if (section === 'children') return false;
  if (section === 'vars') return before.trim() === '';
  const followsHost = /^\s*[^\s;[].*\s$/.test(before);
  const isInQuotesOrTemplate = /\{[{%]|["']/.test(before.replace(/"[^"]*"|'[^']*'/g, ''));
  return followsHost && !isInQuotesOrTemplate;
}

const isSetIn = (line: string, variable: string): boolean => line.includes(`${variable}=`);

function knownKeys(schema: Schema, before: string, suffix: string): Proposal[] {
  return Object.entries(schema.properties ?? {})
    .filter(([name, field]) => !field.doNotSuggest && !isSetIn(before, name))
    .map(([name, field]) => ({ ...keyProposal(name, field, schema), snippet: name + suffix }));
}

/** Ansible reads an INI value as Python, to which `false` is text and only `False` is a boolean. */
function withPythonBoolean(proposal: Proposal): Proposal {
  const label = proposal.label.replace(/^true$/, 'True').replace(/^false$/, 'False');
  return { ...proposal, label, snippet: escape(label) };
}
