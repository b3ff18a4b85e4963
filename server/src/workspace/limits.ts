import { fileTooLarge, tooComplex, yamlOf, type Found, type Project, type Source } from '../core';
import { LIMITS, span } from '../syntax';
import type { Unreadable } from './disk';
import { documentsOf, isBinary, kindOf, recognition } from './recognise';
import { hasLikelyName } from './registry';

/** The one finding for a file whose name says that it is ours, and whose content is too much to tell. */
export function pastLimit(project: Project, path: string, why: Unreadable | undefined): Found | undefined {
  if (!hasLikelyName(path) || project.settings(path).ignored) return undefined;
  if (why === 'too-large') {
    const message = `This file is over ${LIMITS.fileBytes / 2 ** 20} MB, so it is not checked.`;
    const source: Source = { path, text: '', encoding: 'utf-8' };
    return { rule: fileTooLarge, source, finding: { at: span(0, 0), message } };
  }
  return tooMuchYaml(project, path)[0];
}

function tooMuchYaml(project: Project, path: string): Found[] {
  const source = /\.(?:ya?ml|json|conf)$/.test(path) && !kindOf(project, path) ? project.file(path) : undefined;
  if (
    !source ||
    isBinary(source) ||
    project.ask(documentsOf, path).crash ||
    project.ask(recognition, path).by !== 'content'
  )
    return [];
  const problem = yamlOf(source).documents[0]?.problems.find(({ code }) => code === 'limit');
  if (!problem) return [];
  return [{ rule: tooComplex, source, finding: { at: problem.at, message: `${problem.message} It is not checked.` } }];
}
