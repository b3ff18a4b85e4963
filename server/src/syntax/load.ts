import { lineAt, lineStart, lineText } from './lines';
import type { Reader } from './readers';
import { resolve, type DuplicateKey } from './resolve';
import { jsonTyping } from './scalars';
import type { Value } from './value';
import { refusedCharacters } from './yaml/characters';
import type { YamlDocument, YamlFile } from './yaml/parse';
import type { SyntaxProblem } from './yaml/problems';
import { HUGE } from './limits';

export interface Loaded {
  readonly value: Value;
  /** Why the real reader refuses the text. Empty if it reads it. */
  readonly problems: readonly SyntaxProblem[];
  /** The structure is in doubt, so `value` is only a guess: good for completion, not for findings. */
  readonly broken: boolean;
  readonly duplicates: readonly DuplicateKey[];
}

const EMPTY: Loaded = { value: { type: 'null' }, problems: [], broken: false, duplicates: [] };

/** Reads one document of a file as `reader` does. */
export function loadDocument(file: YamlFile, document: YamlDocument | undefined, reader: Reader): Loaded {
  if (!document) return EMPTY;
  const asJson = file.json && reader.language === 'python';
  const resolution = document.root
    ? resolve(
        document.root,
        asJson ? { ...reader, typing: jsonTyping } : reader,
        reader.tags === 'ansible' && file.text.length > HUGE,
      )
    : EMPTY;
  // The first document also owns the comments above it.
  const extent = document === file.documents[0] ? { ...document, start: 0 } : document;
  const characters = asJson ? [] : refusedCharacters(file.text, extent, reader.tabs);
  const indentingTab = characters.find(({ at }) => /^[\s-]*\t\s*[^\s#]/.test(lineText(file.text, at.start)));
  const misleading = indentingTab ?? characters.find(({ at }) => file.text[at.start] === '\0');
  // What the parser makes of a line that a tab indents, or that has NUL bytes, is only a consequence of them.
  const soundUntil = indentingTab?.at.start ?? (misleading ? lineStart(file.text, misleading.at.start) : Infinity);
  const structure = document.problems.filter(({ at }) => at.end < soundUntil);
  const broken = misleading !== undefined || structure.some(({ code }) => code !== 'unquoted-template');
  const anchors = reader.language === 'python' ? document.repeatedAnchors : [];
  const problems = [
    ...characters,
    ...structure,
    ...anchors.map((at) => ({ code: 'invalid', at, message: 'This anchor is defined twice. Rename one.' }) as const),
    ...(broken ? [] : resolution.problems),
  ];
  return { value: resolution.value, problems, broken, duplicates: broken ? [] : resolution.duplicates };
}

/** Reads a file that holds one document. A Go reader stops after the first; a Python reader refuses a second. */
export function load(file: YamlFile, reader: Reader): Loaded {
  const [first, second] = file.documents;
  const loaded = loadDocument(file, first, reader);
  if (!second || loaded.broken || reader.language === 'go') return loaded;
  const message = 'A second document starts here, and only one is allowed. Remove the "---".';
  return {
    ...loaded,
    problems: [...loaded.problems, { code: 'invalid', at: lineAt(file.text, second.start), message }],
  };
}
