import { firstContentLine, span } from '../../syntax';
import { defineRule, type Finding, type Rule } from '../rule';
import type { Encoding, Source } from '../source';
import { type YamlModel } from './yaml';

export interface EncodedModel extends Pick<YamlModel, 'source' | 'refusal' | 'refusalEffect'> {
  /** What the real reader cannot take. */
  readonly refusedEncodings: readonly Encoding[];
}

function describe({ text, encoding }: Source): Omit<Finding, 'fixes'> {
  if (encoding === 'invalid') {
    const start = text.indexOf('\ufffd');
    return {
      at: start < 0 ? firstContentLine(text) : span(start, start + 1),
      message: 'The file has bytes that are not UTF-8.',
    };
  }
  const what = encoding === 'utf-8-bom' ? 'starts with a byte order mark (BOM)' : 'is saved as UTF-16';
  return { at: span(0, /^.*/.exec(text)?.[0].length ?? 0), message: `The file ${what}.` };
}

export const encodingRule: Rule<EncodedModel> = defineRule({
  id: 'syntax/encoding',
  severity: 'error',
  reason:
    'The program that reads the file does not take its encoding. Ansible reads no UTF-16, and takes a byte order mark in an INI inventory for part of the first line. No YAML reader takes bytes that are not UTF-8, even in a comment.',
  bad: '#- hosts.ini\n\ufeff[hops]\nhop1 ansible_host=192.0.2.10\n',
  good: '#- hosts.ini\n[hops]\nhop1 ansible_host=192.0.2.10\n',
  *check({ source, refusal, refusalEffect, refusedEncodings }) {
    if (!refusedEncodings.includes(source.encoding)) return;
    const { at, message } = describe(source);
    yield { at, effect: refusalEffect, message: `${message} ${refusal} Save it as plain UTF-8.` };
  },
});
