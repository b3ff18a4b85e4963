/** Our own requests to the language server, by method. Lines and characters count from 0, as in LSP. */
export interface Requests {
  /** The pod that AWX would launch for the pod spec at, or else nearest to, a position. `null` if the file has none. */
  'meshwright/effectivePod': { params: At; result: string | null };
  /** The receptor.conf that `ansible.receptor` would write for the host at a position. `null` in any other file. */
  'meshwright/generatedConfig': { params: At; result: string | null };
}

export interface At {
  readonly textDocument: { readonly uri: string };
  readonly position: { readonly line: number; readonly character: number };
}
