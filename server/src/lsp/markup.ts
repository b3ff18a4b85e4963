import { MarkupKind, type MarkupContent } from 'vscode-languageserver/node';

/** The marks that our texts use: a code span with its fence and content, an escaped character, and bold. */
const MARK = /(`+)(.+?)\1(?!`)|\\([<*])|\*\*/g;

/** A code span keeps its content exactly, since that may be a user's value. */
function plainText(markdown: string): string {
  return markdown.replace(MARK, (_, fence?: string, content?: string, escaped?: string) => {
    if (fence === undefined || content === undefined) return escaped ?? '';
    const isPadded = content.startsWith(' ') && content.endsWith(' ');
    return isPadded ? content.slice(1, -1) : content;
  });
}

export function toMarkup(markdown: string, takesMarkdown: boolean): MarkupContent {
  if (takesMarkdown) return { kind: MarkupKind.Markdown, value: markdown };
  return { kind: MarkupKind.PlainText, value: plainText(markdown) };
}
