import { languages, type TextDocument } from 'vscode';
import type { PodSpecLanguage } from '../../server/src/protocol';

export const POD_SPEC_LANGUAGE: PodSpecLanguage = 'meshwright-pod-spec';

const LANGUAGES = [
  'yaml',
  'ansible',
  'ini',
  'properties',
  'plaintext',
  'json',
  'jinja',
  'jinja-yaml',
  'ansible-jinja',
  'meshwright-inventory',
  POD_SPEC_LANGUAGE,
];

const PATHS = [
  '**/*receptor*',
  '**/*.{conf,cfg,ini,j2,yml,yaml}',
  '**/{hosts,inventory}',
  '**/{hosts,inventory,inventories,group_vars,host_vars}/**',
];

/** A language id says nothing about what a file is, so the server gets all that might be ours, and decides. */
export const SELECTOR: { scheme: string; language?: string; pattern?: string }[] = [
  ...LANGUAGES.flatMap((language) => ['file', 'untitled'].map((scheme) => ({ scheme, language }))),
  ...PATHS.map((pattern) => ({ scheme: 'file', pattern })),
  { scheme: 'meshwright-live' },
];

/** Files whose presence is reason enough to start the server. package.json activates on the same. */
export const CANDIDATE_FILES =
  '**/{*receptor*.conf,*receptor*.yml,*receptor*.yaml,ansible.cfg,.meshwright.yml,hosts,hosts.ini,hosts.yml,hosts.yaml,inventory,inventory.ini,inventory.yml,inventory.yaml,group_vars/*,container-groups/*}';

const LIKELY_PATH =
  /receptor|container[-_]?group|pod[-_]?spec|inventor(?:y|ies)|\/hosts|(?:group|host)_vars\/|ansible\.cfg$|\.meshwright\.yml$/i;
const LIKELY_TEXT =
  /-(?:listener|peer)|control-service|local-only|work-(?:command|kubernetes|signing|verification)|\bworker\b|ansible[_.]|:(?:vars|children)\]|\bchildren:|\ball"?:|instance_group|controller_|pod_spec_override|meshwright:/i;

/** Whether a document may be ours. The guess is cheap and generous, and spares most projects starting the server. */
export function isCandidate(document: TextDocument): boolean {
  if (languages.match(SELECTOR, document) === 0) return false;
  if (document.languageId === POD_SPEC_LANGUAGE) return true;
  return LIKELY_PATH.test(document.uri.path) || LIKELY_TEXT.test(document.getText());
}
