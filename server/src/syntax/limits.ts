/** Bounds on input, far above real use. Past one, a file gets a single `limit/` finding. */
export const LIMITS = {
  fileBytes: 20 * 1024 * 1024,
  /** Levels of values in a document, and of groups in an inventory. */
  nesting: 100,
  /** Values that aliases may add to one document. See `extentOf` for how they are counted. */
  aliasExpansion: 1_000_000,
  /** Values in a document that is not Ansible's, such as a pod spec. Each costs far more to check than a host does. */
  manifestValues: 50_000,
  /** Entries of one mapping or list. It leaves room for a group of as many hosts as an inventory may have. */
  collectionEntries: 260_000,
  /** Keys, values and collections in a YAML or JSON file. */
  yamlNodes: 2_200_000,
  /** Line breaks and punctuation marks in the part of a YAML file that cannot be parsed in runs. */
  yamlSignsInOnePiece: 400_000,
  /** Characters in double quotes, in that same part. */
  yamlQuotedInOnePiece: 2_000_000,
  /** Lines and variables in an INI inventory. */
  iniWords: 1_510_000,
  iniLineLength: 1_000_000,
  hosts: 250_000,
  /** Links that the peers of one inventory make. A group as a peer multiplies them. */
  meshLinks: 30_000,
  /** These three hold for all the renderings of one Jinja template together. */
  templateSteps: 10_000_000,
  templateOutput: 4_000_000,
  templateCalls: 30,
  /** Ways that one template may go, where the files do not say which it takes. */
  templateVariants: 200,
  /** Values that one Kustomize build reads, copies and searches. */
  buildValues: 2_000_000,
  /** Findings of one rule in one file. */
  findings: 2_000,
  /** Symbolic links in a row, in a path that is resolved. */
  linkDepth: 16,
  /** Folders that one symbolic link leads to, in an inventory or a vars folder. A loop makes them endless. */
  foldersBehindLink: 200,
} as const;

/** From this many characters on, a file's memory matters more than its time. */
export const HUGE = 4_000_000;
