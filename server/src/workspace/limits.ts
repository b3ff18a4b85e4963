import { fileTooLarge, tooComplex, yamlOf, type Found, type Project, type Source } from '../core';
import { LIMITS, span } from '../syntax';
import type { Unreadable } from './disk';
import { documentsOf, isBinary, kindOf, recognition } from './recognise';
import { hasLikelyName } from './registry';

/** The only finding for a file that is named like one of ours, but is too large or too complex to be recognised. */
export function pastLimit(
  project: Project,
  path: string,
  whyUnreadable: () => Unreadable | undefined,
): Found | undefined {
  if (!hasLikelyName(path) || project.settings(path).ignored) return undefined;
  if (whyUnreadable() === 'too-large') {
    const message = `This file is over ${LIMITS.fileBytes / 2 ** 20} MB, so it is not checked.`;
    const source: Source = { path, text: '', encoding: 'utf-8' };
    return { rule: fileTooLarge, source, finding: { at: span(0, 0), message } };
  }
  return tooComplexYaml(project, path);
}

function tooComplexYaml(project: Project, path: string): Found | undefined {
  const hasYamlName = /\.(?:ya?ml|json|conf)$/.test(path);
  if (!hasYamlName || kindOf(project, path)) return undefined;
  const source = project.file(path);
  if (!source || isBinary(source)) return undefined;
  // A crash has a finding of its own.
  if (project.ask(documentsOf, path).crash) return undefined;
  if (project.ask(recognition, path).by !== 'content') return undefined;

  const problem = yamlOf(source).documents[0]?.problems.find(({ code }) => code === 'limit');
  if (!problem) return undefined;
  return { rule: tooComplex, source, finding: { at: problem.at, message: `${problem.message} It is not checked.` } };
}
