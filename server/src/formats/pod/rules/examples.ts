/** A pod spec whose `spec` holds these lines. */
export const withSpec = (lines: string): string => `spec:\n${lines.replace(/^/gm, '  ')}\n`;

/** A pod spec whose worker container holds these lines, and whose `spec` holds `rest`. */
export const withWorker = (lines: string, rest = ''): string =>
  withSpec(`containers:\n  - name: worker\n${lines.replace(/^/gm, '    ')}${rest && `\n${rest}`}`);
