/** Bounds on input, far above real use. Past one, a file gets a single `limit/` finding. */
export const LIMITS = {
  fileBytes: 20 * 1024 * 1024,
  nesting: 100,
  /** Nodes that aliases may add to one document. */
  aliasExpansion: 5_000_000,
  /** Keys, values and collections in a YAML or JSON file. */
  yamlNodes: 2_200_000,
  /** Line breaks and punctuation marks in the part of a YAML file that cannot be parsed in runs. */
  yamlSignsInOnePiece: 400_000,
  /** Lines and variables in an INI inventory. */
  iniWords: 1_510_000,
  hosts: 250_000,
  /** Findings of one rule in one file. */
  findings: 10_000,
  /** Levels of folders below an inventory or a vars folder. Symbolic links can make them endless. */
  linkDepth: 16,
} as const;

/** From this many characters on, a file's memory matters more than its time. */
export const HUGE = 4_000_000;
