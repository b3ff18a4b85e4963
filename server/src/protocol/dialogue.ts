/** One prompt. With choices, the answer is a choice's label, or with `many` a list of them. Otherwise it is a text. */
export interface Question {
  readonly prompt: string;
  readonly choices?: readonly {
    readonly label: string;
    readonly description?: string | undefined;
    readonly picked?: boolean;
  }[];
  readonly many?: boolean;
  /** The text to start from. */
  readonly value?: string | undefined;
  /** The field of AWX that it fills, so that a refusal of that field can be shown beside it. */
  readonly field?: string;
  /** Why the last answer to this question was not taken. */
  readonly problem?: string | undefined;
}

export type Answer = string | readonly string[];

export interface Refused {
  readonly refusal: string;
}

/** The server keeps no state: each request carries all answers so far, and gets the next question or the outcome. */
export type Turn<Result> = { readonly question: Question } | { readonly result: Result } | Refused;
