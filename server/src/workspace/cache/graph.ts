/** Something that a computation can read. An input is a bare cell, whose owner says when it has changed. */
export class Cell {
  /** The answers that read this cell when they were last computed. */
  readers: Set<Answer> | undefined;

  markChanged(): void {
    for (const reader of this.readers ?? []) reader.outdate('stale');
  }
}

/** An answer is `doubtful` where something behind its sources has changed, so that they may have changed too. */
type State = 'fresh' | 'doubtful' | 'stale' | 'running';

export interface Computation<Result> {
  compute(): Result;
  same?(previous: Result, next: Result): boolean;
  /** Called when the answer stops being fresh. */
  onOutdated?(): void;
}

/** A cached result, with the cells that it was computed from. */
export class Answer<Result = unknown> extends Cell {
  state: State = 'stale';
  sources: Cell[] = [];
  outcome: { readonly result: Result } | { readonly error: unknown } | undefined;

  constructor(readonly computation: Computation<Result>) {
    super();
  }

  outdate(state: 'doubtful' | 'stale'): void {
    const wasFresh = this.state === 'fresh';
    if (wasFresh || state === 'stale') this.state = state;
    // The readers of an answer that was not fresh have been told already.
    if (!wasFresh) return;
    this.computation.onOutdated?.();
    for (const reader of this.readers ?? []) reader.outdate('doubtful');
  }

  forgetSources(): void {
    for (const source of this.sources) source.readers?.delete(this);
    this.sources = [];
  }
}

/** Work that turns changes into changed cells. It must be done before the next question is answered. */
export interface Update {
  /** An update whose results others read has a lower rank than they have. */
  readonly rank: number;
  update(): void;
}

/** Records what each answer reads, and computes it again only if some of that has changed. */
export class Graph {
  private reader: Answer | undefined;
  private depth = 0;
  private readonly pending = new Set<Update>();

  /** Whether the present read is part of a cached answer. */
  get isRecording(): boolean {
    return this.reader !== undefined;
  }

  schedule(update: Update): void {
    this.pending.add(update);
  }

  /** Runs the pending updates. Inside a computation it does nothing, since cells must not change under one. */
  catchUp(): void {
    if (this.depth > 0) return;
    while (this.pending.size > 0) {
      const next = [...this.pending].reduce((a, b) => (b.rank < a.rank ? b : a));
      this.pending.delete(next);
      this.runAs(undefined, () => next.update());
    }
  }

  dependOn(cell: Cell): void {
    const { reader } = this;
    if (!reader || cell.readers?.has(reader)) return;
    cell.readers ??= new Set();
    cell.readers.add(reader);
    reader.sources.push(cell);
  }

  read<Result>(answer: Answer<Result>): Result {
    this.refresh(answer);
    this.dependOn(answer);
    return resultOf(answer);
  }

  /** Reads an answer without making the present computation depend on it. */
  peek<Result>(answer: Answer<Result>): Result {
    this.refresh(answer);
    return resultOf(answer);
  }

  private refresh(answer: Answer): void {
    if (answer.state === 'running') throw new Error('A query asked for its own answer.');
    if (answer.state === 'doubtful') this.refreshSources(answer);
    if (answer.state === 'stale') this.compute(answer);
  }

  /** It stops at the first source that has changed, since the answer may then not need the others. */
  private refreshSources(answer: Answer): void {
    for (const source of answer.sources) {
      if (source instanceof Answer) this.refresh(source);
      if (answer.state === 'stale') return;
    }
    answer.state = 'fresh';
  }

  private compute(answer: Answer): void {
    const { computation, outcome: previous } = answer;
    answer.forgetSources();
    answer.state = 'running';
    try {
      const result = this.runAs(answer, () => computation.compute());
      const hadResult = previous !== undefined && 'result' in previous;
      if (hadResult && (previous.result === result || computation.same?.(previous.result, result))) return;
      answer.outcome = { result };
    } catch (error) {
      answer.outcome = { error };
    } finally {
      answer.state = 'fresh';
    }
    answer.markChanged();
  }

  private runAs<Result>(reader: Answer | undefined, action: () => Result): Result {
    const outer = this.reader;
    this.reader = reader;
    this.depth++;
    try {
      return action();
    } finally {
      this.reader = outer;
      this.depth--;
    }
  }
}

function resultOf<Result>({ outcome }: Answer<Result>): Result {
  if (outcome && 'result' in outcome) return outcome.result;
  throw outcome?.error;
}
