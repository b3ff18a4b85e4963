import { NOT_RENDERED, type Gap, type Project, type Rendered, type RuleInfo } from '../../core';
import { firstContentLine, statementsIn, type Statement } from '../../syntax';
import { PastLimit } from './budget';
import { TemplateResults, type TemplateJob } from './results';
import { brokenTemplate, templateTooCostly } from './rules';
import { templateOf } from './statements';

export { TEMPLATE_RULES } from './rules';

/** An extension's tag, delimiters of its own or a parent template may change all that a template gives. */
const isForeign = (statement: Statement): boolean =>
  statement.kind === 'unread' || (statement.kind === 'load' && statement.keyword === 'extends');

function refused({ file }: TemplateJob, rule: RuleInfo, message: string, gap: Gap): Rendered {
  return {
    sources: [],
    consumed: [file.path],
    faults: [{ rule, source: file, finding: { at: gap.at, message } }],
    gaps: [{ ...gap, source: file }],
  };
}

/** Renders a template by itself, through all its arms, and for each host that a task renders it for. */
export function renderTemplate(job: TemplateJob, project: Project): Rendered {
  const { body, problem } = templateOf(job.file);
  if (problem) {
    const message = `This is not valid Jinja: ${problem.message}. The task that renders it will fail.`;
    const reason = 'Its Jinja does not parse, so it is not checked.';
    return refused(job, brokenTemplate, message, { at: problem.at, cause: 'syntax', reason });
  }
  if (statementsIn(body).some(isForeign)) return NOT_RENDERED;
  try {
    return new TemplateResults(job, project).all();
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    const message = `This template ${error.message}, so it is not checked.`;
    const reason = 'It is past a size limit, so it is not checked.';
    return refused(job, templateTooCostly, message, { at: firstContentLine(job.file.text), cause: 'limit', reason });
  }
}
