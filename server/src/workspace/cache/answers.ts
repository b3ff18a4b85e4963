import type { Index, IndexDefinition, Project, Query } from '../../core';
import { FileIndex } from './file-index';
import { Answer, type Cell, type Computation, type Graph } from './graph';

/** One query for one key. */
class Question<Result> implements Computation<Result> {
  /** Something other than a query has asked it, so it is kept though no answer reads it. */
  isAskedFromOutside = false;

  constructor(
    private readonly project: Project,
    readonly query: Query<Result>,
    readonly key: string,
  ) {}

  compute(): Result {
    return this.query.compute(this.project, this.key);
  }

  same(previous: Result, next: Result): boolean {
    return this.query.same?.(previous, next) ?? false;
  }

  onOutdated(): void {
    this.query.onOutdated?.(this.key);
  }
}

/** The cached answers and indexes of one project. */
export class Answers {
  private readonly byQuery = new Map<Query<unknown>, Map<string, Answer>>();
  private readonly indexes = new Map<IndexDefinition, Map<string, FileIndex>>();

  constructor(
    private readonly graph: Graph,
    private readonly project: Project,
  ) {}

  ask<Result>(query: Query<Result>, key: string): Result {
    this.graph.catchUp();
    const answer = this.answerTo(query, key);
    const question = answer.computation;
    if (!this.graph.isRecording && question instanceof Question) question.isAskedFromOutside = true;
    return this.graph.read(answer);
  }

  index(definition: IndexDefinition, scope: string): Index {
    const byScope = mapIn(this.indexes, definition);
    const index = byScope.get(scope) ?? new FileIndex(this.graph, this.project, definition, scope);
    byScope.set(scope, index);
    return index;
  }

  /** Forgets the answers that nothing needs, such as those about a deleted file. */
  sweep(): void {
    // A closed index may have been the last reader of more answers, and they of more indexes.
    do this.dropUnusedAnswers();
    while (this.closeUnusedIndexes() > 0);
  }

  private dropUnusedAnswers(): void {
    for (const byKey of this.byQuery.values()) {
      for (const answer of byKey.values()) this.dropIfUnused(answer);
    }
  }

  private closeUnusedIndexes(): number {
    let closed = 0;
    for (const byScope of this.indexes.values()) {
      for (const [scope, index] of byScope) {
        index.sweep();
        if (!index.isUnused) continue;
        index.close();
        byScope.delete(scope);
        closed++;
      }
    }
    return closed;
  }

  private dropIfUnused(cell: Cell): void {
    if (!(cell instanceof Answer) || !(cell.computation instanceof Question) || cell.readers?.size) return;
    const { query, key, isAskedFromOutside } = cell.computation;
    if (isAskedFromOutside && cell.state === 'fresh') return;
    const { sources } = cell;
    cell.forgetSources();
    this.byQuery.get(query)?.delete(key);
    for (const source of sources) this.dropIfUnused(source);
  }

  private answerTo<Result>(query: Query<Result>, key: string): Answer<Result> {
    const byKey = mapIn(this.byQuery, query);
    let answer = byKey.get(key);
    if (!answer) {
      answer = new Answer(new Question(this.project, query, key));
      byKey.set(key, answer);
    }
    return answer as Answer<Result>;
  }
}

function mapIn<Key, Value>(maps: Map<Key, Map<string, Value>>, key: Key): Map<string, Value> {
  const known = maps.get(key);
  if (known) return known;
  const map = new Map<string, Value>();
  maps.set(key, map);
  return map;
}
