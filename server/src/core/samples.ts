const SAMPLE_ENDING = /\.(?:example|sample|dist|template)$/;
const SAMPLE_WORD = /(?:^|[/._-])(?:examples?|samples?)(?:$|[/._-])/i;

export const hasSampleEnding = (path: string): boolean => SAMPLE_ENDING.test(path);

/** The path that a sample such as `hosts.yml.example` is to be copied to. */
export const withoutSampleEnding = (path: string): string => path.replace(SAMPLE_ENDING, '');

/** The domains for examples are the one common use of that word that marks no sample. */
const saysSample = (text: string): boolean => SAMPLE_WORD.test(text.replace(/example\.(?:com|org|net)/g, ''));

/** Whether a file is there to be copied and filled in. Only folders below the root count. */
export function isSample(path: string, root: string): boolean {
  return hasSampleEnding(path) || saysSample(path.slice(root.length));
}

/** Whether a file lies where a program takes its templates from: Ansible, Django, Helm or Cookiecutter. */
export const liesAmongTemplates = (path: string, root: string): boolean =>
  /\/templates\/|\{\{/.test(path.slice(root.length));
