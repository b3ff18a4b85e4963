import { languages, type TextDocument } from 'vscode';
import type { PodSpecLanguage } from '../../server/src/protocol';

export const POD_SPEC_LANGUAGE: PodSpecLanguage = 'meshwright-pod-spec';

/** A language id says nothing about what a file is, so the server gets all that might be ours, and decides. */
export const SELECTOR: { scheme: string; language?: string; pattern?: string }[] = [
  ...[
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
  ].flatMap((language) => ['file', 'untitled'].map((scheme) => ({ scheme, language }))),
  ...[
    '**/*receptor*',
    '**/*.{conf,cfg,ini,j2,yml,yaml}',
    '**/{hosts,inventory}',
    '**/{hosts,inventory,inventories,group_vars,host_vars}/**',
  ].map((pattern) => ({ scheme: 'file', pattern })),
  { scheme: 'meshwright-live' },
];

/** Files whose presence is reason enough to start the server. package.json activates on the same. */
export const CANDIDATE_FILES =
  '**/{*receptor*.conf,*receptor*.yml,*receptor*.yaml,ansible.cfg,.meshwright.yml,hosts,hosts.ini,hosts.yml,hosts.yaml,inventory,inventory.ini,inventory.yml,inventory.yaml,group_vars/*,container-groups/*}';

const TELLING_PATH =
  /receptor|container[-_]?group|pod[-_]?spec|inventor(?:y|ies)|\/hosts|(?:group|host)_vars\/|ansible\.cfg$|\.meshwright\.yml$/i;
const TELLING_TEXT =
  /-(?:listener|peer)|control-service|local-only|work-(?:command|kubernetes|signing|verification)|\bworker\b|ansible[_.]|:(?:vars|children)\]|\bchildren:|\ball"?:|instance_group|controller_|pod_spec_override|meshwright:/i;

/** A cheap and generous guess, so that most projects never start the server. */
export const isCandidate = (document: TextDocument): boolean =>
  languages.match(SELECTOR, document) > 0 &&
  (document.languageId === POD_SPEC_LANGUAGE ||
    TELLING_PATH.test(document.uri.path) ||
    TELLING_TEXT.test(document.getText()));
