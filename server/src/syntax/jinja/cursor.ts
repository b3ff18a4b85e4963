import { TemplateError, type Tag, type Token } from './tokens';
import type { Text } from './tree';

/** Steps through the tokens of one tag. Whatever does not fit throws a `TemplateError`. */
export class TokenCursor {
  private index = 0;

  constructor(readonly tag: Tag) {}

  /** Where the next token starts. */
  get start(): number {
    return this.peek()?.start ?? this.end;
  }

  /** Where the last token that was taken ends. */
  get end(): number {
    return this.peek(-1)?.end ?? this.tag.start;
  }

  peek(ahead = 0): Token | undefined {
    return this.tag.tokens[this.index + ahead];
  }

  sees(text: string): boolean {
    return this.peek()?.text === text;
  }

  next(wanted: string): Token {
    const token = this.peek() ?? this.fail(wanted);
    this.index++;
    return token;
  }

  /** Takes the next tokens if they are these, and says whether it did. */
  take(...texts: readonly string[]): boolean {
    const isNext = texts.every((text, ahead) => this.peek(ahead)?.text === text);
    if (isNext) this.index += texts.length;
    return isNext;
  }

  name(): Text {
    if (this.peek()?.type !== 'name') this.fail('a name');
    return this.next('a name');
  }

  expect(text: string): void {
    if (!this.take(text)) this.fail(`"${text}"`);
  }

  expectEnd(): void {
    if (this.peek()) this.fail('an operator or the end of the tag');
  }

  /** Items with commas between them, up to a closing bracket. A comma may follow the last. */
  itemsUntil<T>(closer: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.take(closer)) {
      items.push(item());
      if (!this.take(',') && !this.sees(closer)) this.fail(`"," or "${closer}"`);
    }
    return items;
  }

  fail(wanted: string): never {
    const token = this.peek();
    if (token) throw new TemplateError(token, `${wanted} is expected here`);
    throw new TemplateError(this.tag, `${wanted} is expected at the end`);
  }
}
