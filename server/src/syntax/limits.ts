/** Bounds on input, far above real use. Past one, a file gets a single `limit/` finding. */
export const LIMITS = {
  fileBytes: 20 * 1024 * 1024,
  nesting: 100,
  /** Nodes that aliases may add to one document. */
  aliasExpansion: 5_000_000,
  hosts: 250_000,
  /** Folders below an inventory or a vars folder. Links can make them endless. */
  linkDepth: 16,
} as const;
