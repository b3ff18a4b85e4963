import type { Guide, Offer, Slot, Source } from '../../core';
import type { Span } from '../../syntax';

/** All that is known of the place where completion was asked for. */
export interface CompletionRequest {
  readonly source: Source;
  readonly guide: Guide;
  /** The word at the cursor. */
  readonly word: Span;
  /** The line before that word. */
  readonly before: string;
  /** The line after that word. */
  readonly after: string;
  /** The names that the workspace has for the place. */
  offers(slot: Omit<Slot, 'before' | 'after'>): Offer[];
}
